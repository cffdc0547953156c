//! Changes values in a TOML file that the user may have edited, keeping their comments and layout.
//! `Persistent` calls it when it saves over an existing file.

use toml_edit::{Decor, DocumentMut, Item, RawString, Table, TableLike, TomlError, Value};

/// Applies to the user's `text` the changes that lead from the document `before` to `after`.
pub fn update(text: &str, before: &str, after: &str) -> Result<String, TomlError> {
    let mut document: DocumentMut = text.parse()?;
    let before: DocumentMut = before.parse()?;
    let after: DocumentMut = after.parse()?;
    let mut orphans = String::new();
    update_table(document.as_table_mut(), before.as_table(), after.as_table(), &mut orphans);
    let mut updated = document.to_string();
    if !orphans.is_empty() && !updated.ends_with('\n') {
        updated.push('\n');
    }
    Ok(updated + &orphans)
}

/// Comments whose key or value is removed are added to `orphans`, which goes at the end of the file.
fn update_table(
    table: &mut dyn TableLike,
    before: &dyn TableLike,
    after: &dyn TableLike,
    orphans: &mut String,
) {
    for (key, _) in before.iter().filter(|(key, _)| !after.contains_key(key)) {
        collect_entry(table, key, orphans);
        table.remove(key);
    }
    let empty = Table::new();
    for (key, item) in after.iter() {
        let old = before.get(key);
        if old.is_some_and(|old| is_same(old, item)) {
            continue;
        }
        let Some(after) = item.as_table_like() else {
            set_value(table, key, item, orphans);
            continue;
        };
        if !table.contains_key(key) {
            let mut inner = Table::new();
            inner.set_implicit(true);
            table.insert(key, Item::Table(inner));
        }
        if let Some(inner) = table.get_mut(key).and_then(Item::as_table_like_mut) {
            let before = old.and_then(Item::as_table_like).unwrap_or(&empty);
            update_table(inner, before, after, orphans);
        }
    }
}

fn is_same(one: &Item, other: &Item) -> bool {
    let Some((one, other)) = one.as_table_like().zip(other.as_table_like()) else {
        return one.to_string() == other.to_string();
    };
    let in_other = |(key, item)| other.get(key).is_some_and(|theirs| is_same(item, theirs));
    one.len() == other.len() && one.iter().all(in_other)
}

/// Sets a value, keeping the spacing and comments around the one that it replaces.
fn set_value(table: &mut dyn TableLike, key: &str, item: &Item, orphans: &mut String) {
    match table.get_mut(key).and_then(Item::as_value_mut).zip(item.as_value()) {
        Some((old, new)) => {
            collect_inside(old, orphans);
            let decor = old.decor().clone();
            *old = new.clone();
            *old.decor_mut() = decor;
        }
        None => {
            table.insert(key, item.clone());
        }
    }
}

/// Collects the comments on and in one entry of a table.
fn collect_entry(table: &dyn TableLike, key: &str, comments: &mut String) {
    let Some((key, item)) = table.get_key_value(key) else { return };
    collect_around(key.leaf_decor(), comments);
    match item {
        Item::Value(value) => {
            collect_inside(value, comments);
            collect_around(value.decor(), comments);
        }
        Item::Table(inner) => {
            collect_around(inner.decor(), comments);
            for (key, _) in inner.iter() {
                collect_entry(inner, key, comments);
            }
        }
        Item::None | Item::ArrayOfTables(_) => {}
    }
}

/// Collects the comments within an array or an inline table.
fn collect_inside(value: &Value, comments: &mut String) {
    if let Some(list) = value.as_array() {
        for element in list {
            collect_around(element.decor(), comments);
        }
        collect_comment_lines(list.trailing(), comments);
    } else if let Some(inner) = value.as_inline_table() {
        for (key, _) in inner.iter() {
            collect_entry(inner, key, comments);
        }
        collect_comment_lines(inner.trailing(), comments);
    }
}

/// Collects the comments before and after a key, a value or a table's header.
fn collect_around(decor: &Decor, comments: &mut String) {
    for space in [decor.prefix(), decor.suffix()].into_iter().flatten() {
        collect_comment_lines(space, comments);
    }
}

/// Collects the comment lines in a stretch of white space.
fn collect_comment_lines(space: &RawString, comments: &mut String) {
    let lines = space.as_str().unwrap_or_default().lines().map(str::trim);
    comments.extend(lines.filter(|line| line.starts_with('#')).flat_map(|line| [line, "\n"]));
}

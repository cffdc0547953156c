//! Ordinary traffic: it keeps its side, dips its beams, overtakes, gives way, and parks.

use rearview::{
    level::{Level, VehicleId, spec::Beams},
    sim::{BotConfig, EventKind, Outcome},
    units::Side,
};

use super::{
    drivers::{bot, cruise_at, hiding, parked, watchful_bot},
    levels::{prepare_level, straight_road},
    run_log::RunLog,
};

const TRAFFIC: VehicleId = VehicleId(1);

#[test]
fn traffic_keeps_to_its_right_at_its_speed_in_both_directions_and_then_parks_off_the_road() {
    for direction in [1.0, -1.0] {
        let route = format!("[[0, {}], [0, {}]]", -300.0 * direction, 300.0 * direction);
        let level = straight_road(
            "[100, 0]",
            &format!("traffic = [{{ route = {route}, speed_kmh = 72 }}]"),
        );
        let log = RunLog::run(&level, 70.0, hiding);
        let mut cruising = log.history(TRAFFIC).filter(|car| car.place().y.abs() < 80.0).peekable();
        assert!(cruising.peek().is_some());
        for car in cruising {
            assert!((1.5..3.0).contains(&(car.place().x * direction)), "{}", car.place());
            assert!((car.speed() - 20.0).abs() < 1.0, "{}", car.speed());
        }
        let end = log.last().vehicles[TRAFFIC];
        assert!(end.place().x * direction > 4.5 && (end.place().y * direction - 300.0).abs() < 8.0);
        assert_eq!(end.beams, Beams::Dark);
    }
}

#[test]
fn traffic_that_has_parked_far_away_leaves_the_run() {
    let level = straight_road("[0, -900]", "traffic = [{ route = [[0, 0], [0, 100]] }]");
    let log = RunLog::run(&level, 40.0, parked);
    assert!(log.closest_approach(TRAFFIC, [0.0, 100.0]) < 8.0);
    assert!(!log.last().vehicles.contains(TRAFFIC));
}

#[test]
fn oncoming_traffic_dips_its_beams_for_the_player_and_passes_safely() {
    let level = straight_road("[0, -900]", "traffic = [{ route = [[0, 0], [0, -940]] }]");
    let log = RunLog::run(&level, 40.0, watchful_bot());
    let mut beams: Vec<_> = log.history(TRAFFIC).skip(60).map(|car| car.beams).collect();
    beams.dedup();
    assert_eq!(beams, [Beams::Main, Beams::Dipped, Beams::Main]);
    assert_eq!(log.count(EventKind::Hit), 0);
}

#[test]
fn traffic_indicates_and_overtakes_a_slow_player() {
    let level = straight_road("[2, -800]", "traffic = [{ route = [[0, -900], [0, 900]] }]");
    let slow = BotConfig { speed_kmh: 25.0, offset: 2.0, ..BotConfig::blind() };
    let log = RunLog::run(&level, 40.0, bot(slow));
    assert!(log.history(TRAFFIC).any(|car| car.indicator() == Some(Side::Left)));
    let traffic = log.last().vehicles[TRAFFIC].place();
    assert!(traffic.y > log.last().player().place().y + 100.0 && traffic.x > 1.5, "{traffic}");
    assert_eq!(log.count(EventKind::Hit), 0);
}

#[test]
fn the_bot_overtakes_slow_traffic() {
    let level =
        straight_road("[0, -900]", "traffic = [{ route = [[0, -700], [0, 900]], speed_kmh = 40 }]");
    let log = RunLog::run(&level, 90.0, watchful_bot());
    assert_eq!((log.outcome(), log.count(EventKind::Hit)), (Outcome::Escaped, 0));
}

#[test]
fn traffic_on_a_side_road_gives_way_whenever_it_comes_to_the_crossing() {
    for start in (100..200).step_by(6) {
        let level = prepare_level(&format!(
            "player = {{ at = [0, -220] }}\ngoal = {{ at = [0, 200] }}\n\
             road = [{{ points = [[0, -300], [0, 300]] }}, {{ points = [[-220, 0], [220, 0]], width = 6 }}]\n\
             traffic = [{{ route = [[{start}, 0], [-200, 0]] }}]"
        ));
        // This driver slows for nothing.
        let log = RunLog::run(&level, 35.0, cruise_at(22.0));
        assert_eq!(log.count(EventKind::Hit), 0, "from {start}");
        assert!(log.last().vehicles[TRAFFIC].place().x < 0.0, "from {start}");
    }
}

#[test]
fn a_bad_route_is_reported_by_its_cause() {
    for (route, message) in [
        ("[[0, 50]]", "route"),
        ("[[0, 50], [0, 9000]]", "this route is off the map"),
        ("[[0, 0], [0, 90]]", "starts inside another"),
        ("[[0, 50], [140, 50]]", "no road comes within"),
    ] {
        let text = format!(
            "format = 1\nname = \"T\"\nplayer = {{ at = [0, 0] }}\ngoal = {{ at = [0, 200] }}\n\
             road = [{{ points = [[0, -50], [0, 250]] }}]\ntraffic = [{{ route = {route} }}]"
        );
        let problems = Level::parse("t.toml", &text).map_or_else(|errors| errors, |it| it.warnings);
        assert!(problems.to_string().contains(message), "{route}: {problems}");
    }
}

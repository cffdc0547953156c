//! Finds a pursuer or a traffic car by the name that a scenario or a command gives for it.

use super::{Level, VehicleId};
use crate::files::did_you_mean;

/// Why a name does not pick out one car.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct UnknownVehicle {
    pub message: String,
    pub help: String,
}

impl Level {
    /// The `name` of each pursuer and traffic car that has one.
    fn vehicle_names(&self) -> impl Iterator<Item = (VehicleId, &str)> {
        let pursuers = self.file.pursuer.iter().map(|entry| &entry.name);
        let names = pursuers.chain(self.file.traffic.iter().map(|entry| &entry.name));
        let ids = self.spawns().skip(1).map(|spawn| spawn.id);
        ids.zip(names).filter_map(|(id, name)| Some((id, name.as_ref()?.trim())))
    }

    /// The car with this name, in any case, or else with this number. Pursuers count from 1, and
    /// traffic follows them.
    pub fn find_vehicle(&self, name: &str) -> Result<VehicleId, UnknownVehicle> {
        let wanted = name.trim().to_lowercase();
        let named = self.vehicle_names().filter(|(_, name)| name.to_lowercase() == wanted);
        let ids: Vec<_> = named.map(|(id, _)| id).collect();
        let count = self.spawns().count() - 1;
        let numbered = wanted.parse().ok().filter(|number| (1..=count).contains(number));
        match (&ids[..], numbered) {
            ([id], _) => Ok(*id),
            ([], Some(number)) => Ok(VehicleId(number as u16)),
            ([], None) => Err(UnknownVehicle {
                message: format!("the level has no car called `{name}`"),
                help: if self.vehicle_names().next().is_some() {
                    did_you_mean(name, self.vehicle_names().map(|(_, name)| name))
                } else {
                    format!(
                        "none of its {count} other cars has a `name`: give one's number, from 1"
                    )
                },
            }),
            _ => {
                let numbers: Vec<_> = ids.iter().map(VehicleId::to_string).collect();
                Err(UnknownVehicle {
                    message: format!("{} cars are called `{name}`", ids.len()),
                    help: format!("give one's number instead: {}", numbers.join(", ")),
                })
            }
        }
    }
}

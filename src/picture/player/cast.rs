//! Numbers everyone who appears in a player's frames.

use std::collections::{HashMap, HashSet};

use crate::picture::crowd::Crowd;
use crate::picture::draw::printable;
use crate::picture::error::{PictureError, require};
use crate::picture::snapshot::Snapshot;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Observer(String),
    /// A target that is not an observer, by its index.
    Target(usize),
}

#[derive(Clone, Default)]
pub(super) struct Cast {
    numbers: HashMap<Key, usize>,
    pub ids: Vec<String>,
    pub names: Vec<String>,
}

/// Those who first appear in a frame: each one's key, id and name.
pub(super) struct Newcomers(Vec<(Key, String, String)>);

impl Cast {
    /// The number of each agent, as it will be once the newcomers are admitted.
    pub fn number(&self, snapshot: &Snapshot, crowd: &Crowd) -> Result<(Vec<usize>, Newcomers), PictureError> {
        let (mut numbers, mut newcomers, mut met) = (Vec::new(), Vec::new(), HashSet::new());
        for row in 0..crowd.agents.len() {
            let name = snapshot.names.as_ref().and_then(|names| names.get(row).copied());
            let (key, id) = match row.checked_sub(crowd.observers) {
                Some(target) => (Key::Target(target), format!("target {target}")),
                None => {
                    let id = snapshot.ids.map(|ids| ids[row].to_string()).or(name.map(String::from));
                    let id = id.unwrap_or_else(|| row.to_string());
                    (Key::Observer(id.clone()), id)
                }
            };
            require(met.insert(key.clone()), "an observer's id or name", &id, "used once in a frame")?;
            numbers.push(self.numbers.get(&key).copied().unwrap_or_else(|| {
                newcomers.push((key, printable(&id), printable(name.unwrap_or(&id))));
                self.ids.len() + newcomers.len() - 1
            }));
        }
        Ok((numbers, Newcomers(newcomers)))
    }

    pub fn admit(&mut self, newcomers: Newcomers) {
        for (key, id, name) in newcomers.0 {
            self.numbers.insert(key, self.ids.len());
            self.ids.push(id);
            self.names.push(name);
        }
    }
}

impl Newcomers {
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|(_, id, name)| [id.as_str(), name])
    }
}

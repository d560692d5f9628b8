//! `explain`: why one agent does or does not see another.

use anyhow::Result;
use clap::Args;
use crowdsense::Verdict;
use serde_json::json;

use crate::flags::SightFlags;
use crate::output::Report;
use crate::world::{World, WorldFlags};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Explain {
    /// The id of the agent who looks
    observer: String,
    /// The id of the agent who may be seen
    target: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    sight: SightFlags,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let world = self.world.load(None)?;
        let World { stage, crowd, .. } = &world;
        let (observer, target) = (crowd.row_of(&self.observer)?, crowd.row_of(&self.target)?);
        let verdict =
            crowd.sight(&self.sight).explain(&stage.scene, observer, target).map_err(|error| world.blame(error))?;
        let [eye, position] = [observer, target].map(|row| stage.origin.to_world(crowd.positions[row]));

        let mut facts = json!({
            "observer": self.observer, "target": self.target, "observer_position": eye, "target_position": position,
            "seen": verdict.is_seen(), "verdict": verdict.name(), "margin": verdict.margin(),
        });
        let sentence = match verdict {
            Verdict::Occluded { occluder, point, margin, .. } => {
                let (name, point) = (stage.name_of(occluder), stage.origin.to_world(point));
                (facts["occluder"], facts["point"]) = (json!(name), json!(point));
                format!("not seen: {margin} behind {name:?}, which the sight line meets at {point:.3?}")
            }
            Verdict::BehindBody { body, margin, .. } => {
                let (id, point) = (&crowd.ids[body as usize], stage.origin.to_world(crowd.positions[body as usize]));
                (facts["body"], facts["point"]) = (json!(id), json!(point));
                format!("not seen: the sight line cuts {margin} into the body of {id:?}, who is at {point:.3?}")
            }
            Verdict::NotNearest { nearer, .. } => {
                facts["nearer"] = json!(nearer);
                verdict.to_string()
            }
            Verdict::Seen { distance, exposure, .. } => {
                (facts["distance"], facts["exposure"]) = (json!(distance), json!(exposure));
                verdict.to_string()
            }
            _ => verdict.to_string(),
        };

        let mut report = Report::on_stdout();
        if self.json {
            return Ok(report.line(facts)?);
        }
        report.fact("observer", format_args!("{:?} at {eye:.3?}", self.observer))?;
        report.fact("target", format_args!("{:?} at {position:.3?}", self.target))?;
        if stage.siting.is_geographic() {
            report.fact("axes", "metres east and north of the level's centre, and up")?;
        }
        Ok(report.fact("verdict", sentence)?)
    }
}

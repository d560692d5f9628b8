//! A scenario as files. Numbers have the digits that it takes to read them back exactly.

use std::io::{self, BufWriter, Write};

use super::Scenario;

impl Scenario {
    /// Writes the agents, where they now stand, as CSV. Their ids count from 0.
    ///
    /// # Errors
    /// Those of `out`, which needs no buffer, here and in the other writers.
    pub fn write_agents(&self, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        let body_header = if self.bodies().is_some() { ",body_radius,body_below,body_above" } else { "" };
        writeln!(out, "id,x,y,z,fx,fy,fz,fov,range,hearing{body_header}")?;
        for (id, ([x, y, z], [fx, fy, fz])) in self.positions().iter().zip(self.forwards()).enumerate() {
            let (fov, range, hearing) = (self.fovs()[id].to_full_degrees(), self.ranges()[id], self.hearing()[id]);
            write!(out, "{id},{x},{y},{z},{fx},{fy},{fz},{fov},{range},{hearing}")?;
            self.bodies().iter().flatten().try_for_each(|column| write!(out, ",{}", column[id]))?;
            writeln!(out)?;
        }
        out.flush()
    }

    /// Writes the noises as CSV.
    pub fn write_noises(&self, out: impl Write) -> io::Result<()> {
        let (mut out, noises) = (BufWriter::new(out), self.noises());
        writeln!(out, "id,x,y,z,radius,source")?;
        for id in 0..noises.len() {
            let [x, y, z] = noises.position(id);
            writeln!(out, "{id},{x},{y},{z},{},{id}", noises.radius(id))?;
        }
        out.flush()
    }

    /// Writes the level as OBJ, in plain `v` and `f` lines. Leave it out if there are no
    /// [triangles](Self::triangles): a level without faces is refused when read.
    pub fn write_level(&self, out: impl Write) -> io::Result<()> {
        let (mut out, level) = (BufWriter::new(out), &self.site.level);
        level.vertices.iter().try_for_each(|[x, y, z]| writeln!(out, "v {x} {y} {z}"))?;
        level.triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))?;
        out.flush()
    }
}

//! Which program draws what.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use glow::Context;
use hotshot_api::SpriteId;
use hotshot_world::folder::spellings;
use hotshot_world::{Problem, names};

use super::program::Program;
use crate::art::{Art, Shader};

/// The project's pairs of files: for quads, and then for bloom.
const PAIRS: [[&str; 2]; 4] = [
    ["quad.vert", "quad.frag"],
    ["screen.vert", "bright.frag"],
    ["screen.vert", "blur.frag"],
    ["screen.vert", "copy.frag"],
];

static MESH: LazyLock<[Arc<Shader>; 2]> = LazyLock::new(|| {
    [("mesh.vert", include_str!("mesh.vert")), ("mesh.frag", include_str!("mesh.frag"))]
        .map(|(name, text)| Arc::new(Shader::built_in(name, text)))
});

#[derive(Default)]
pub struct Programs {
    /// In the order of [`PAIRS`].
    pub projects: [Program; 4],
    /// For a mesh, with nothing of the project's.
    pub plain: Program,
    /// For a mesh, with the project's `quad.frag`.
    shapes: Program,
    /// For a mesh, with each of the shaders that gameplay can name.
    named: BTreeMap<String, Program>,
    /// Those names, by the ids of their spellings.
    names: HashMap<SpriteId, String>,
}

impl Programs {
    /// Compiles those that every frame needs, if they have changed.
    pub fn update(&mut self, gl: &Context, art: &Art) -> Result<(), Problem> {
        let mut outcome = self.plain.update(gl, MESH.each_ref());
        for (program, [vertex, fragment]) in self.projects.iter_mut().zip(PAIRS) {
            outcome = outcome.and(program.update(gl, [art.shader(vertex)?, art.shader(fragment)?]));
        }
        // One that counts on an edited `quad.vert` does not link here, and has done no wrong.
        self.shapes.update(gl, [&MESH[0], art.shader("quad.frag")?]).ok();
        outcome
    }

    /// The same for the others.
    pub fn update_named(&mut self, gl: &Context, art: &Art) -> Vec<Problem> {
        let outcomes = art.named_shaders().map(|(name, shader)| {
            self.names.extend(spellings(name).map(|it| (names::id(&it), name.to_owned())));
            self.named.entry(name.to_owned()).or_default().update(gl, [&MESH[0], shader])
        });
        outcomes.filter_map(Result::err).collect()
    }

    pub fn shapes(&self) -> &Program {
        if self.shapes.shaders().is_some() { &self.shapes } else { &self.plain }
    }

    /// That of a name that gameplay gave. One that has never compiled changes nothing.
    pub fn named(&self, id: &str) -> Option<&Program> {
        let program = self.named.get(self.names.get(&id.into())?)?;
        Some(if program.shaders().is_some() { program } else { &self.plain })
    }

    /// The project's shaders that last compiled, by their files' names.
    pub fn in_use(&self) -> impl Iterator<Item = (String, Arc<Shader>)> {
        let pairs =
            self.projects.iter().zip(PAIRS).filter_map(|(it, names)| Some((it.shaders()?, names)));
        let paired = pairs
            .flat_map(|(shaders, names)| names.map(String::from).into_iter().zip(shaders.clone()));
        let named = self
            .named
            .iter()
            .filter_map(|(name, it)| Some((format!("{name}.frag"), it.shaders()?[1].clone())));
        paired.chain(named)
    }
}

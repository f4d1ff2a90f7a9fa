//! Saves and replays in use: where the user's own are kept, and what a run starts from.

mod autosave;
mod opening;
mod playback;

use std::path::{Path, PathBuf};

pub use autosave::Autosave;
pub use opening::Opening;
pub use playback::Playback;

/// The place of a project's autosave. Its folder may not exist yet.
pub fn autosave_file(project: &Path) -> Result<PathBuf, String> {
    Ok(folder(project)?.join("autosave.save"))
}

/// The same for its quick-save.
pub fn quick_save_file(project: &Path) -> Result<PathBuf, String> {
    Ok(folder(project)?.join("quick.save"))
}

/// The name is for people, and the hash tells two projects of one name apart.
fn folder(project: &Path) -> Result<PathBuf, String> {
    let data = crate::player::data_folder().ok_or("there is no home folder to keep saves in")?;
    let name = project.file_name().unwrap_or_default().to_string_lossy();
    let name = &name[..name.floor_char_boundary(64)];
    let hash = hotshot_api::describe::key(&project.to_string_lossy()) as u32;
    Ok(data.join("saves").join(format!("{name}-{hash:08x}")))
}

//! `hotshot --web`: serves the project, and tells its pages of each save.

use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, PoisonError, mpsc};
use std::time::{Duration, SystemTime};

use super::host::WebHost;
use super::http::Server;
use super::site::{Live, MANIFEST, Site, game_files};
use crate::build::{Built, News, Origin, Outcome, Reloader, Saved, Watch, is_part_of_host, web};
use crate::library::RunFolder;
use crate::package::read;
use crate::project::Project;

/// A page that waits for a save is answered anyway after this long, before anything gives up on it.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// How to serve.
pub struct Serving {
    pub address: String,
    pub scene: Option<String>,
    pub seed: Option<u64>,
    pub profile: String,
    pub watch: Watch,
}

enum Message {
    Saved(Saved),
    Build(News),
    Interrupt,
}

/// The site, the one before it for a page that is still loading that, and those who wait for the next.
#[derive(Default)]
struct Published(Mutex<[Site; 2]>, Condvar);

/// Runs until it is interrupted.
pub fn serve(project: &Project, serving: Serving) -> anyhow::Result<()> {
    let root = &project.root;
    crate::package::check_release(root)?;
    serving.scene.iter().try_for_each(|scene| project.check_scene(scene))?;
    web::check_target(root)?;
    let mut server = Some(Server::open(&serving.address)?);
    let mut site = Site::new(&WebHost::build(root, None)?);
    let seed = serving.seed.map(|seed| seed.to_string());
    site.serving = Live { live: true, scene: serving.scene, seed, ..Live::default() };

    let (folder, (sender, inbox)) = (RunFolder::new()?, mpsc::channel());
    let [news, saved] = [sender.clone(), sender.clone()];
    let mut reloader = Reloader::start(
        project,
        Origin::Web(serving.profile),
        folder.path(),
        serving.watch,
        move |it| drop(news.send(Message::Build(it))),
        move |it| drop(saved.send(Message::Saved(it))),
    )?;
    ctrlc::set_handler(move || drop(sender.send(Message::Interrupt)))?;

    let (published, mut files) = (Arc::<Published>::default(), BTreeMap::new());
    let (mut bad_code, mut bad_files) = (String::new(), read_files(root, &mut files, &mut site));
    for message in inbox {
        match message {
            Message::Interrupt => break,
            Message::Build(News::Progress(line)) => {
                log::info!("  {line}");
                continue;
            }
            Message::Build(News::Warning(text)) => log::warn!("{text}"),
            Message::Build(News::Built(built)) => {
                let Some(saved_at) = reloader.finished(&built) else { continue };
                bad_code = take_build(*built, &mut site);
                let outcome = if bad_code.is_empty() { "built" } else { "failed" };
                log::info!("{outcome} in {} ms", saved_at.elapsed().as_millis());
                // The page is opened as soon as its address is known, so it comes after the build.
                server.take().map(|server| start(server, &site, &published)).transpose()?;
            }
            Message::Saved(saved) => {
                reloader.saved(&saved);
                let saved =
                    Vec::from_iter(saved.files.iter().filter_map(|it| it.strip_prefix(root).ok()));
                if let Some(file) = saved.iter().find(|file| is_part_of_host(file)) {
                    log::warn!("{} is part of the host; restart to use it", file.display());
                }
                if !saved
                    .iter()
                    .any(|file| file.starts_with("assets") || file.starts_with("shaders"))
                {
                    continue;
                }
                files.retain(|name, _| !saved.iter().any(|file| Path::new(name).starts_with(file)));
                bad_files = read_files(root, &mut files, &mut site);
            }
        }
        site.serving.error = format!("{bad_code}{bad_files}");
        published.replace(&site);
    }
    Ok(())
}

fn start(server: Server, site: &Site, published: &Arc<Published>) -> anyhow::Result<()> {
    let (mut address, answers) = (server.address()?, published.clone());
    published.replace(site);
    server.start(Arc::new(move |path, query| answers.get(path, query)));
    let mut others = String::new();
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
        others = format!("and to your network at this machine's address, port {}", address.port());
    }
    log::info!("serving at http://{address}/ {others}");
    Ok(())
}

/// Returns what is wrong, if anything.
fn take_build(Built { outcome, diagnostics, .. }: Built, site: &mut Site) -> String {
    diagnostics.print();
    let module = match outcome {
        Outcome::Library(copy) => read(copy.path()),
        Outcome::Unusable(error) => Err(error),
        Outcome::Failed => return diagnostics.errors.into_iter().map(|it| it.rendered).collect(),
    };
    module.map(|it| site.set_gameplay(&it)).err().map(|it| format!("{it:#}\n")).unwrap_or_default()
}

/// Reads those that are not among `files`. Returns what is wrong, if anything.
fn read_files(root: &Path, files: &mut BTreeMap<String, Vec<u8>>, site: &mut Site) -> String {
    match game_files(root, std::mem::take(files)) {
        Ok(now) => {
            site.set_files(root, &now);
            *files = now;
            String::new()
        }
        Err(error) => format!("{error:#}\n"),
    }
}

impl Published {
    fn replace(&self, site: &Site) {
        let mut site = site.clone();
        // Not a count, so that a page outlives a restart of the server.
        site.serving.version =
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos().to_string();
        let [now, before] = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *before = std::mem::replace(now, site);
        self.1.notify_all();
    }

    /// The manifest `after=VERSION` comes once there is another.
    fn get(&self, path: &str, query: &str) -> Option<Arc<[u8]>> {
        let known = query.strip_prefix("after=").filter(|_| path == MANIFEST);
        let is_old = |[now, _]: &mut [Site; 2]| known == Some(&now.serving.version);
        let sites = self.1.wait_timeout_while(self.0.lock().ok()?, LONGEST_WAIT, is_old).ok()?.0;
        sites.iter().find_map(|site| site.get(path))
    }
}

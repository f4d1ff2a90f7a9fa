//! As much of HTTP as a page needs: one GET for each connection, from this server's own pages.

use std::io::{self, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

const USUAL_PORT: u16 = 8080;
const MAX_HEAD_BYTES: usize = 32 << 10;
const PATIENCE: Duration = Duration::from_secs(30);

/// Gives the file at a path, with a query.
type Answer = dyn Fn(&str, &str) -> Option<Arc<[u8]>> + Send + Sync;

pub struct Server {
    listener: TcpListener,
    hosts: Hosts,
}

/// The names by which the server may be called. Any other may be a stranger's site, which has
/// pointed its own name at this machine in order to read the answers.
#[derive(Clone)]
struct Hosts {
    /// That which the user gave.
    name: String,
    is_private: bool,
}

impl Server {
    /// Listens at `HOST:PORT`, `HOST` or `PORT`. What is left out is this machine alone, and the
    /// usual port if that is free: a browser keeps a game's progress by its address.
    pub fn open(address: &str) -> anyhow::Result<Self> {
        let (name, port) = match address.rsplit_once(':').unwrap_or(("", address)) {
            (name, port) if let Ok(port) = port.parse::<u16>() => (name, Some(port)),
            _ => (address, None),
        };
        let name =
            Some(name.trim_matches(['[', ']'])).filter(|it| !it.is_empty()).unwrap_or("127.0.0.1");
        let bind = |port| TcpListener::bind(&*Vec::from_iter((name, port).to_socket_addrs()?));
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
        let listener =
            listener.with_context(|| format!("cannot listen at `{address}`, as HOST:PORT"))?;
        let is_private = listener.local_addr()?.ip().is_loopback();
        Ok(Self { listener, hosts: Hosts { name: name.to_owned(), is_private } })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Answers from now on, each connection on a thread of its own.
    pub fn start(self, answer: Arc<Answer>) {
        std::thread::spawn(move || {
            for stream in self.listener.incoming().flatten() {
                let (hosts, answer) = (self.hosts.clone(), answer.clone());
                std::thread::Builder::new().spawn(move || reply(stream, &hosts, &*answer)).ok();
            }
        });
    }
}

impl Hosts {
    fn allow(&self, host: &str) -> bool {
        let without_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = without_port.map_or(host, |(name, _)| name).trim_matches(['[', ']']);
        let is_own_number =
            name.parse().is_ok_and(|it: IpAddr| it.is_loopback() || !self.is_private);
        is_own_number || ["localhost", &self.name].iter().any(|own| name.eq_ignore_ascii_case(own))
    }
}

fn reply(mut stream: TcpStream, hosts: &Hosts, answer: &Answer) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE)))?;
    stream.set_nodelay(true)?;
    let (mut head, mut len) = (vec![0; MAX_HEAD_BYTES], 0);
    loop {
        let more = stream.read(&mut head[len..])?;
        len += more;
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        let outcome = match request.parse(&head[..len]) {
            Ok(status) if status.is_complete() => find(&request, hosts, answer),
            Ok(_) if more > 0 => continue,
            _ => Err("400 Bad Request"),
        };
        let (status, (kind, body)) = match outcome {
            Ok(found) => ("200 OK", found),
            Err(status) => (status, ("text/plain", status.as_bytes().into())),
        };
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\nConnection: close\r\n\r\n",
            body.len()
        );
        stream.write_all(head.as_bytes())?;
        return if request.method == Some("HEAD") { Ok(()) } else { stream.write_all(&body) };
    }
}

fn find(
    request: &httparse::Request,
    hosts: &Hosts,
    answer: &Answer,
) -> Result<(&'static str, Arc<[u8]>), &'static str> {
    let header = |name: &str| {
        let header = request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name))?;
        Some(String::from_utf8_lossy(header.value))
    };
    let host = header("host").unwrap_or_default();
    let is_own_origin = header("origin").is_none_or(|origin| origin == format!("http://{host}"));
    // A link from elsewhere may lead here, but no other site's page may use what is here.
    let is_own_site = header("sec-fetch-site").is_none_or(|it| it == "same-origin" || it == "none")
        || header("sec-fetch-dest").is_some_and(|it| it == "document");
    if !(hosts.allow(&host) && is_own_origin && is_own_site) {
        return Err("403 Forbidden");
    }
    if !matches!(request.method, Some("GET" | "HEAD")) {
        return Err("405 Method Not Allowed");
    }
    let target = request.path.and_then(|it| it.strip_prefix('/')).ok_or("400 Bad Request")?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let path = if path.is_empty() { super::site::PAGE } else { path };
    let kind = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    Ok((kind, answer(path, query).ok_or("404 Not Found")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_answers_its_own_pages_with_the_games_files_and_nothing_else() {
        let server = Server::open("0").unwrap();
        let address = server.address().unwrap();
        assert!(address.ip().is_loopback());
        server.start(Arc::new(|path, _| (path == "index.html").then(|| b"page".as_slice().into())));
        for (request, status) in [
            ("GET / HTTP/1.1\r\nHost: localhost:1", "200"),
            ("GET /?a HTTP/1.1\r\nHost: [::1]:1\r\nOrigin: http://[::1]:1", "200"),
            (
                "GET / HTTP/1.1\r\nHost: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document",
                "200",
            ),
            (
                "GET / HTTP/1.1\r\nHost: localhost\r\nSec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: script",
                "403",
            ),
            ("GET / HTTP/1.1\r\nHost: localhost:1\r\nOrigin: http://localhost:2", "403"),
            ("GET / HTTP/1.1\r\nHost: localhost.example", "403"),
            ("GET / HTTP/1.1\r\nHost: 192.0.2.1", "403"),
            ("GET / HTTP/1.1", "403"),
            ("GET /../Cargo.toml HTTP/1.1\r\nHost: localhost", "404"),
            ("PUT / HTTP/1.1\r\nHost: localhost", "405"),
            ("?", "400"),
        ] {
            let (mut stream, mut reply) = (TcpStream::connect(address).unwrap(), String::new());
            stream.write_all(format!("{request}\r\n\r\n").as_bytes()).unwrap();
            stream.read_to_string(&mut reply).unwrap();
            assert_eq!(
                (&reply[9..12], reply.ends_with("page")),
                (status, status == "200"),
                "{request}"
            );
        }
    }

    #[test]
    fn a_server_for_the_network_may_be_called_by_any_number_but_no_name() {
        let hosts = Hosts { name: "0.0.0.0".to_owned(), is_private: false };
        assert_eq!(
            ["192.0.2.1:8080", "game.example:8080"].map(|it| hosts.allow(it)),
            [true, false]
        );
    }
}

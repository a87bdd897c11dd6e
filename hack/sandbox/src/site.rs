//! A web server on loopback, to download from.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::Arc,
    thread,
    time::Duration,
};

use parking_lot::Mutex;

#[derive(Clone)]
pub enum Page {
    File(Vec<u8>),
    /// A file whose length is not announced.
    Stream(Vec<u8>),
    /// A file that ends before its announced length.
    Cut(Vec<u8>),
    /// A file that is sent a byte at a time.
    Trickle(Vec<u8>),
    Redirect(String),
    Status(u16),
    /// No answer, until the client hangs up.
    Silence,
}

pub struct Site {
    address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    pages: HashMap<String, Page>,
    requests: Vec<String>,
    is_closed: bool,
}

impl Site {
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let site = Self { address: listener.local_addr()?, state: Arc::default() };
        let state = site.state.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| !state.lock().is_closed) {
                let state = state.clone();
                thread::spawn(move || answer(&client, &state));
            }
        });
        Ok(site)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Returns the page's URL.
    pub fn put(&self, path: &str, page: Page) -> String {
        self.state.lock().pages.insert(path.into(), page);
        self.url(path)
    }

    pub fn requests_for(&self, path: &str) -> usize {
        self.state.lock().requests.iter().filter(|it| *it == path).count()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.state.lock().is_closed = true;
        TcpStream::connect(self.address).ok();
    }
}

fn answer(mut client: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let request: Vec<_> =
        BufReader::new(client).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let path = request.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    state.lock().requests.push(path.into());
    let page = state.lock().pages.get(path).cloned().unwrap_or(Page::Status(404));
    let (status, header, body) = match &page {
        Page::File(body) => (200, format!("content-length: {}\r\n", body.len()), &body[..]),
        Page::Cut(body) => (200, format!("content-length: {}\r\n", body.len()), &body[..body.len() / 2]),
        Page::Stream(body) | Page::Trickle(body) => (200, String::new(), &body[..]),
        Page::Redirect(to) => (302, format!("location: {to}\r\n"), &[][..]),
        Page::Status(status) => (*status, String::new(), &[][..]),
        Page::Silence => return io::copy(&mut client, &mut io::sink()).map(drop),
    };
    write!(client, "HTTP/1.1 {status} -\r\nconnection: close\r\n{header}\r\n")?;
    if matches!(page, Page::Trickle(_)) {
        return body.chunks(1).try_for_each(|byte| {
            thread::sleep(Duration::from_millis(20));
            client.write_all(byte)
        });
    }
    client.write_all(body)
}

//! Counting an operator's requests, once it has finished sending them.

use std::{
    collections::HashSet,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use sandbox::{Request, Sandbox};

/// Longer than upstream takes to render KServe, during which it sends nothing.
const QUIET: Duration = Duration::from_secs(5);
/// An operator that keeps retrying never falls silent.
const AT_MOST: Duration = Duration::from_secs(15);
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// All requests so far, as soon as none has come for a while.
pub fn when_quiet(sandbox: &Sandbox) -> Result<Vec<Request>> {
    let start = Instant::now();
    let (mut known, mut since) = (0, start);
    loop {
        let requests = sandbox.requests()?;
        let sent = requests.iter().filter(|request| !request.is_upkeep()).count();
        if sent != known {
            (known, since) = (sent, Instant::now());
        }
        if since.elapsed() >= QUIET || start.elapsed() >= AT_MOST {
            return Ok(requests);
        }
        thread::sleep(LOOK_EVERY);
    }
}

pub fn writes(requests: &[Request]) -> usize {
    requests.iter().filter(|request| request.is_write()).count()
}

/// An object that is deleted and made again counts once.
pub fn objects_made(requests: &[Request]) -> usize {
    let created = requests.iter().filter(|request| request.is_write() && request.code == 201);
    created.map(Request::object_path).collect::<HashSet<_>>().len()
}

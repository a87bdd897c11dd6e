use std::io::Write;

/// Written past the test harness's capture, so that it shows in a run that passes.
pub fn skipped(why: &str) {
    writeln!(std::io::stderr(), "skipped {}: {why}", std::thread::current().name().unwrap_or_default()).unwrap();
}

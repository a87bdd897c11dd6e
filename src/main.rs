use std::process::ExitCode;

use dsc_operator::Cli;

// Two threads whatever the node has: the work is waiting, and each thread costs memory.
#[tokio::main(worker_threads = 2)]
async fn main() -> ExitCode {
    Cli::from_process().execute().await.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

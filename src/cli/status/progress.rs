//! What `status --wait` shows meanwhile: one frame at a time on a terminal, and elsewhere a line for each new wait.

use std::io;

use jiff::Timestamp;
use terminal_size::{Height, terminal_size_of};

use super::{overview::Overview, tree};
use crate::{
    cli::output::{Palette, columns, print},
    terminal::printable,
};

#[derive(Default)]
pub struct Progress {
    frames: usize,
    /// The number of lines in the frame that is on the terminal.
    height: usize,
    /// The lines of the waits that have been logged and still last.
    logged: Vec<String>,
    has_logged: bool,
}

impl Progress {
    pub fn show(&mut self, overview: &Overview) -> io::Result<()> {
        let Some((_, Height(rows))) = terminal_size_of(io::stdout()) else { return self.log(overview) };
        self.frames += 1;
        let tree = tree::text(overview, Timestamp::now(), Palette::for_stdout(), Some(self.frames), columns());
        // The cursor cannot go back up to lines that have scrolled away, or count those that wrapped.
        let lines: Vec<_> = tree.lines().take(usize::from(rows).saturating_sub(1).max(1)).collect();
        let erase = self.erase();
        self.height = lines.len();
        print(&format!("{erase}\x1b[?7l{}\n\x1b[?7h", lines.join("\n")))
    }

    /// Makes room for the result.
    pub fn finish(self) -> io::Result<()> {
        print(&if self.has_logged { "\n".into() } else { self.erase() })
    }

    fn log(&mut self, overview: &Overview) -> io::Result<()> {
        let mut lines = Vec::from_iter(overview.absence.iter().map(|it| format!("warning: {}", printable(it))));
        for node in overview.resources.iter().flat_map(|root| root.with_children()) {
            let line = |message| printable(&format!("{} {}: {message}", node.kind, node.name));
            lines.extend(node.awaited.iter().map(|note| line(&note.message)));
        }
        for line in lines.iter().filter(|line| !self.logged.contains(line)) {
            print(&format!("{} {line}\n", Timestamp::now().strftime("%TZ")))?;
            self.has_logged = true;
        }
        self.logged = lines;
        Ok(())
    }

    fn erase(&self) -> String {
        if self.height == 0 { String::new() } else { format!("\x1b[{}F\x1b[J", self.height) }
    }
}

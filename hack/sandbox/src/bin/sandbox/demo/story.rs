//! The lines that the demo prints: when, who, and what.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use sandbox::{Mark, Marks, Object};

use super::screen::Screen;

/// What is awaited changes several times a second, and telling each change would bury the stages.
const STATUS_EVERY: Duration = Duration::from_secs(2);

pub struct Story<'a> {
    screen: &'a Screen,
    start: Instant,
    marks: Marks,
    marks_told: usize,
    /// The UIDs of the objects that have been called Ready.
    ready: HashSet<String>,
    /// What the goal last said that it awaits.
    pub awaited: String,
    awaited_told: (String, Instant),
}

impl<'a> Story<'a> {
    pub fn begin(screen: &'a Screen, marks: Marks) -> Self {
        marks.clear();
        let (start, awaited) = (Instant::now(), String::from("the operator has written no status"));
        Self {
            screen,
            start,
            marks,
            marks_told: 0,
            ready: HashSet::new(),
            awaited,
            awaited_told: (String::new(), start),
        }
    }

    pub fn age(&self) -> Duration {
        self.start.elapsed()
    }

    pub fn tell(&self, at: Instant, who: &str, what: &str) {
        self.screen.print(&format!("{:6.2} s  {who:<8}  {what}", (at - self.start).as_secs_f64()));
    }

    /// Tells what the stand-ins saw and did before `now`, and now and then what is awaited.
    pub fn catch_up(&mut self, now: Instant) {
        for mark in self.marks.all().iter().skip(self.marks_told).take_while(|mark| mark.at <= now) {
            self.marks_told += 1;
            match mark.name.rsplit_once(' ') {
                Some((subject, "created")) => self.tell(mark.at, "operator", &format!("created {}", noun(subject))),
                Some((subject, "ready")) if subject != "dsc" => {
                    self.tell(mark.at, "stand-in", &format!("made {} ready", noun(subject)));
                }
                _ => {}
            }
        }
        let (told, at) = &self.awaited_told;
        if *told != self.awaited && now - *at >= STATUS_EVERY {
            self.tell(now, "status", &self.awaited);
            self.awaited_told = (self.awaited.clone(), now);
        }
    }

    pub fn ready(&mut self, at: Instant, object: &Object) {
        if self.ready.insert(object.uid().into()) {
            self.tell(at, "status", &format!("{} is Ready: {}", object.id(), object.message("Ready")));
        }
    }

    pub fn end(&self, at: Instant) {
        let (total, waited) = (at - self.start, time_of_stand_ins(&self.marks.all()));
        self.screen.print(&format!(
            "\nReady {:.2} s after the apply. The stand-ins took {:.2} s of that.",
            total.as_secs_f64(),
            waited.as_secs_f64()
        ));
    }
}

fn noun(subject: &str) -> String {
    match subject.split_once(' ').unwrap_or((subject, "")) {
        ("mesh", _) => "the mesh's control plane".into(),
        ("cni", _) => "the mesh's CNI".into(),
        ("member", namespace) => format!("the mesh membership of {namespace}"),
        ("knative", _) => "Knative Serving".into(),
        ("deployment", name) => format!("Deployment {name}"),
        ("certificate", service) => format!("the certificate request of Service {service}"),
        _ => subject.into(),
    }
}

/// How long at least one stand-in was between seeing an object and making it ready. `marks` is oldest first.
fn time_of_stand_ins(marks: &[Mark]) -> Duration {
    let spans = marks.iter().filter_map(|created| {
        let ready = format!("{} ready", created.name.strip_suffix(" created")?);
        Some((created.at, marks.iter().find(|mark| mark.name == ready)?.at))
    });
    let (mut total, mut counted_until) = (Duration::ZERO, None);
    for (from, to) in spans {
        total += to.saturating_duration_since(from.max(counted_until.unwrap_or(from)));
        counted_until = counted_until.max(Some(to));
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stand_ins_that_work_at_once_are_counted_once() {
        let start = Instant::now();
        let marks = [
            ("a created", 0),
            ("b created", 1),
            ("b ready", 2),
            ("c created", 3),
            ("a ready", 4),
            ("c ready", 5),
            ("never created", 6),
            ("d created", 8),
            ("d ready", 9),
        ];
        let marks = marks.map(|(name, second)| Mark { name: name.into(), at: start + Duration::from_secs(second) });
        assert_eq!(time_of_stand_ins(&marks), Duration::from_secs(6));
    }
}

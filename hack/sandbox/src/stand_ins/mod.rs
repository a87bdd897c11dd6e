//! Stand-ins for other controllers: they move objects through the real ones' stages, at a pace that a test sets.

pub(crate) mod kueue;
pub(crate) mod roles;
pub(crate) mod sail;
pub(crate) mod service_ca;

use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use parking_lot::Mutex;

use crate::{Api, Change, Kind, Marks, Object, Task, status_code};

const RETRY: Duration = Duration::from_millis(100);

/// An object has no status for the first third of the delay, then spends a third in each of the first two stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Accepted,
    Starting,
    Ready,
    /// A workload has become unavailable.
    Degraded,
}

/// What a stand-in does for one project.
pub trait Role: Send + 'static {
    fn kinds(&self) -> Vec<Kind<'static>>;

    /// What the marks call this object, or `None` to leave it alone.
    fn subject(&self, object: &Object) -> Option<String>;

    /// Shows the object at `stage`. An error is tried again.
    fn show(&self, api: &Api, object: &Object, stage: Stage) -> Result<()>;
}

#[derive(Clone, Copy, Default)]
enum Mode {
    #[default]
    Running,
    Stopped,
    Held,
    Degraded,
}

#[derive(Default)]
struct Controls {
    mode: Mode,
    /// Objects with a mode of their own, by name.
    exceptions: HashMap<String, Mode>,
    delay: Duration,
    last_error: Option<String>,
}

struct Running {
    /// `None` only wakes the thread.
    inbox: Sender<Option<Change>>,
    _watches: Vec<Task>,
}

/// The controls of one stand-in. They can be set before its project is installed.
#[derive(Default)]
pub struct StandIn {
    controls: Arc<Mutex<Controls>>,
    running: Mutex<Option<Running>>,
}

impl StandIn {
    /// The time from each new object or generation to its readiness. It starts as zero.
    pub fn set_delay(&self, delay: Duration) {
        self.adjust(|controls| controls.delay = delay);
    }

    /// Writes nothing, like a controller that is down: a new object gets no status.
    pub fn stop(&self) {
        self.adjust(|controls| controls.mode = Mode::Stopped);
    }

    /// Keeps new objects and new generations at [`Stage::Starting`]. What is ready stays so.
    pub fn hold(&self) {
        self.adjust(|controls| controls.mode = Mode::Held);
    }

    pub fn hold_only(&self, name: &str) {
        self.adjust(|controls| controls.exceptions.extend([(name.into(), Mode::Held)]));
    }

    /// Makes every object unready, ready ones too.
    pub fn degrade(&self) {
        self.adjust(|controls| controls.mode = Mode::Degraded);
    }

    pub fn degrade_only(&self, name: &str) {
        self.adjust(|controls| controls.exceptions.extend([(name.into(), Mode::Degraded)]));
    }

    /// Ends any stop, hold or degradation.
    pub fn release(&self) {
        self.adjust(|controls| (controls.mode, controls.exceptions) = Default::default());
    }

    /// Starts to play `role`, whose kinds must be served. It ends when this is dropped.
    pub fn play(&self, role: impl Role, api: &Api, marks: &Marks) -> Result<()> {
        let (inbox, changes) = mpsc::channel();
        let watch = |kind| {
            let inbox = inbox.clone();
            api.watch(kind, move |change| drop(inbox.send(Some(change))))
        };
        let watches = role.kinds().into_iter().map(watch).collect::<Result<_>>()?;
        let (api, marks, controls) = (api.clone(), marks.clone(), self.controls.clone());
        thread::spawn(move || Player { role, api, marks, controls, objects: HashMap::new() }.run(&changes));
        *self.running.lock() = Some(Running { inbox, _watches: watches });
        Ok(())
    }

    pub(crate) fn last_error(&self) -> Option<String> {
        self.controls.lock().last_error.clone()
    }

    fn adjust(&self, change: impl FnOnce(&mut Controls)) {
        change(&mut self.controls.lock());
        if let Some(running) = &*self.running.lock() {
            let _ = running.inbox.send(None);
        }
    }
}

struct Tracked {
    object: Object,
    subject: String,
    since: Instant,
    shown: Option<Stage>,
}

impl Tracked {
    /// The stage to show now, and the time until that changes by itself.
    fn due(&self, controls: &Controls) -> (Option<Stage>, Option<Duration>) {
        let (age, delay) = (self.since.elapsed(), controls.delay);
        match controls.exceptions.get(self.object.name()).unwrap_or(&controls.mode) {
            Mode::Stopped => (None, None),
            Mode::Degraded => (Some(Stage::Degraded), None),
            Mode::Held | Mode::Running if self.shown == Some(Stage::Ready) => (None, None),
            Mode::Held => (Some(Stage::Starting), None),
            Mode::Running => {
                [(None, delay / 3), (Some(Stage::Accepted), delay * 2 / 3), (Some(Stage::Starting), delay)]
                    .into_iter()
                    .find(|(_, end)| age < *end)
                    .map_or((Some(Stage::Ready), None), |(stage, end)| (stage, Some(end - age)))
            }
        }
    }
}

struct Player<R> {
    role: R,
    api: Api,
    marks: Marks,
    controls: Arc<Mutex<Controls>>,
    objects: HashMap<String, Tracked>,
}

impl<R: Role> Player<R> {
    fn run(mut self, changes: &Receiver<Option<Change>>) {
        loop {
            match changes.recv_timeout(self.advance()) {
                Ok(first) => first.into_iter().chain(changes.try_iter().flatten()).for_each(|change| self.note(change)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn note(&mut self, change: Change) {
        let object = match change {
            Change::Applied(object) => object,
            Change::Deleted(object) => return drop(self.objects.remove(object.uid())),
        };
        let Some(subject) = self.role.subject(&object) else { return };
        // A kind without generations is looked at anew on every change.
        let same_spec = |known: &Tracked| object.generation() > 0 && known.object.generation() == object.generation();
        if !self.objects.get(object.uid()).is_some_and(same_spec) {
            self.marks.mark(&format!("{subject} created"));
            self.objects.insert(object.uid().into(), Tracked { object, subject, since: Instant::now(), shown: None });
        }
    }

    /// Shows what is due, and returns the time until more is.
    fn advance(&mut self) -> Duration {
        let mut wake = Instant::now() + Duration::from_secs(3600);
        for tracked in self.objects.values_mut() {
            let (stage, left) = tracked.due(&self.controls.lock());
            wake = left.map_or(wake, |left| wake.min(Instant::now() + left));
            let Some(stage) = stage.filter(|stage| tracked.shown != Some(*stage)) else { continue };
            if stage == Stage::Ready {
                self.marks.mark(&format!("{} ready", tracked.subject));
            }
            match self.role.show(&self.api, &tracked.object, stage) {
                Err(error) if status_code(&error) != Some(404) => {
                    self.controls.lock().last_error = Some(format!("{}: {error:#}", tracked.subject));
                    wake = wake.min(Instant::now() + RETRY);
                }
                _ => tracked.shown = Some(stage),
            }
        }
        wake.saturating_duration_since(Instant::now())
    }
}

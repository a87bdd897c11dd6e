//! Runs the target that `FUZZ_TARGET` names under libFuzzer. See `hack/fuzz`.
#![no_main]

use std::{env, fs, path::Path, sync::LazyLock};

use fuzzing::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        eprintln!("error: the targets are {}", TARGETS.iter().map(|each| each.name).collect::<Vec<_>>().join(", "));
        std::process::exit(2)
    })
});

libfuzzer_sys::fuzz_target!(
    init: {
        let corpus = env::var("FUZZ_CORPUS").expect("hack/fuzz sets it");
        fs::write(Path::new(&corpus).join("seed"), (TARGET.seed)()).expect("the corpus can be written");
    },
    |data: &[u8]| {
        (TARGET.run)(data);
    }
);

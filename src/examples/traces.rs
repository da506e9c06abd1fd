//! Synthetic traces of a small file server, a few of which are anomalous.

use std::fmt::Write;

use crate::random::{Random, stream};

/// The kinds of anomalous session.
#[derive(Clone, Copy, PartialEq)]
enum SessionAnomaly {
    SkipsLogin,
    WritesUnlocked,
    LeavesLocked,
    ReadsClosedFile,
    Crashes,
    ClosesTwice,
}

const ANOMALIES: [SessionAnomaly; 6] = [
    SessionAnomaly::WritesUnlocked,
    SessionAnomaly::SkipsLogin,
    SessionAnomaly::LeavesLocked,
    SessionAnomaly::ReadsClosedFile,
    SessionAnomaly::Crashes,
    SessionAnomaly::ClosesTwice,
];

pub(crate) fn generate_training_csv() -> String {
    let mut text = String::from("session,trace\n");
    for (number, trace, _) in generate_sessions(stream::EXAMPLE_TRAINING, 600, 100) {
        let _ = writeln!(text, "s{number},{trace}");
    }
    text
}

pub(crate) fn generate_labelled_csv() -> String {
    let mut text = String::from("session,trace,label\n");
    for (number, trace, is_anomalous) in generate_sessions(stream::EXAMPLE_TEST, 200, 16) {
        let _ = writeln!(text, "t{number},{trace},{}", if is_anomalous { "anomaly" } else { "normal" });
    }
    text
}

/// Yields the number, the trace and the anomaly flag of each session. One in every `anomaly_period` is anomalous.
fn generate_sessions(
    stream_id: u32,
    session_count: usize,
    anomaly_period: usize,
) -> impl Iterator<Item = (usize, String, bool)> {
    let mut random = Random::new(1, stream_id);
    (1..=session_count).map(move |number| {
        let anomaly = (number % anomaly_period == anomaly_period / 2 + 1)
            .then(|| ANOMALIES[number / anomaly_period % ANOMALIES.len()]);
        (number, generate_session(&mut random, anomaly).join(" "), anomaly.is_some())
    })
}

fn generate_session(random: &mut Random, mut anomaly: Option<SessionAnomaly>) -> Vec<&'static str> {
    let mut trace = vec!["connect"];
    let mut sample_bernoulli = |probability: f64| random.next_f64() < probability;
    if anomaly != Some(SessionAnomaly::SkipsLogin) {
        while sample_bernoulli(0.15) {
            trace.push("deny");
        }
        trace.push("login");
    }
    loop {
        trace.push("open");
        let must_write = matches!(
            anomaly,
            Some(SessionAnomaly::WritesUnlocked | SessionAnomaly::LeavesLocked | SessionAnomaly::Crashes)
        );
        let is_write = must_write || sample_bernoulli(0.4);
        if is_write && anomaly != Some(SessionAnomaly::WritesUnlocked) {
            trace.push("lock");
        }
        loop {
            trace.push(if is_write { "write" } else { "read" });
            if sample_bernoulli(0.5) {
                break;
            }
        }
        match anomaly.take() {
            Some(SessionAnomaly::Crashes) => return trace,
            Some(SessionAnomaly::LeavesLocked | SessionAnomaly::WritesUnlocked) => trace.push("close"),
            anomaly => {
                trace.extend(is_write.then_some("unlock"));
                trace.push("close");
                trace.extend((anomaly == Some(SessionAnomaly::ReadsClosedFile)).then_some("read"));
                trace.extend((anomaly == Some(SessionAnomaly::ClosesTwice)).then_some("close"));
            }
        }
        if sample_bernoulli(0.6) {
            trace.push("logout");
            return trace;
        }
    }
}

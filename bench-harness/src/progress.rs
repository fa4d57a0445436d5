//! A progress bar that is drawn only when asked, so never while a clock runs.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const STEPS: u64 = 1000;

/// Hidden unless standard error is a terminal, and cleared when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")
            .expect("the template is valid");
        Self(
            ProgressBar::new(STEPS)
                .with_style(style)
                .with_finish(ProgressFinish::AndClear),
        )
    }

    pub fn show(&self, share_done: f64, doing: &str) {
        self.0.set_position((share_done * STEPS as f64) as u64);
        self.0.set_message(doing.to_owned());
    }
}

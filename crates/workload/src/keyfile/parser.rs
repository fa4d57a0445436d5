//! From lines to keys: holds the first lines back until their layout is known.

use super::Error;
use super::detect::Detector;
use super::layout::Layout;
use super::sample::Sample;

pub struct Parser {
    pub detector: Detector,
    /// Only a guess while there is a `sample`.
    pub layout: Layout,
    sample: Option<Sample>,
    /// The number of the last line of the sample whose keys are given out.
    answered: u64,
    pub lines_with_keys: u64,
}

impl Parser {
    pub fn new(detector: Detector) -> Self {
        let given = detector.given();
        Self {
            detector,
            sample: given.is_none().then(Sample::default),
            layout: given.unwrap_or(Layout::List),
            answered: 0,
            lines_with_keys: 0,
        }
    }

    /// Takes the next line, and gives `emit` the keys that are now known.
    #[inline]
    pub fn push(
        &mut self,
        number: u64,
        line: &[u8],
        emit: &mut impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        let Some(sample) = &mut self.sample else {
            let mut has_keys = false;
            self.layout.parse(number, line, |key| {
                has_keys = true;
                emit(key);
            })?;
            self.lines_with_keys += u64::from(has_keys);
            return Ok(());
        };
        sample.push(number, line);
        if sample.is_full() {
            self.settle(emit)
        } else {
            Ok(())
        }
    }

    /// Gives `emit` the keys of the lines that are held back, by the best guess so far.
    pub fn catch_up(&mut self, emit: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let Some(sample) = self.sample.take() else {
            return Ok(());
        };
        if let Some(layout) = self.detector.layout_so_far(&sample)? {
            self.replay(layout, &sample, emit)?;
        }
        self.sample = Some(sample);
        Ok(())
    }

    /// Gives `emit` the keys that are still held back at the end of the input.
    pub fn finish(&mut self, emit: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        self.settle(emit)?;
        self.layout.finish()
    }

    fn settle(&mut self, emit: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        match self.sample.take() {
            Some(sample) => self.replay(self.detector.layout(&sample)?, &sample, emit),
            None => Ok(()),
        }
    }

    /// Reads the sample from its start, since a row may span lines, but gives out no key twice.
    fn replay(
        &mut self,
        layout: Layout,
        sample: &Sample,
        emit: &mut dyn FnMut(&[u8]),
    ) -> Result<(), Error> {
        self.layout = layout;
        for (number, line) in sample.lines() {
            let (is_new, mut has_keys) = (number > self.answered, false);
            self.layout.parse(number, line, |key| {
                if is_new {
                    has_keys = true;
                    emit(key);
                }
            })?;
            self.lines_with_keys += u64::from(has_keys);
            self.answered = self.answered.max(number);
        }
        Ok(())
    }
}

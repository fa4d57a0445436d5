//! Which filter to build, and for how many keys.

use crate::exit::UsageError;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use filterlab_filters::{Demand, Error, Filter, FilterFile, KeyForm, Kind, Tuning};
use filterlab_records::{Count, Rate};

/// The filters whose bytes depend on neither the order of single inserts nor their repeats.
pub const STREAMED: [Kind; 3] = [Kind::Bloom, Kind::SplitBlock, Kind::WideBlock];
const ONE_IN_A_MILLION: f64 = 1e-6;

// No doc comment: clap would make it the help of `build`.
#[derive(clap::Args)]
pub struct Choice {
    /// The kind of filter [default: the smallest; with --keys, bloom]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::name)).try_map(|name| name.parse::<Kind>()))]
    filter: Option<Kind>,

    /// The most that the false-positive rate may be
    #[arg(
        long,
        value_name = "P",
        default_value = "1%",
        allow_hyphen_values = true
    )]
    fpr: Rate,

    /// Size the filter for this many distinct keys [default: count them]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    keys: Option<Count>,

    /// Trade space for speed: aligned slots are read faster, a roomy table takes inserts faster
    #[arg(long, default_value = "smallest", value_parser = PossibleValuesParser::new(Tuning::ALL.map(Tuning::name)).map(|name| Tuning::named(&name).unwrap_or_default()))]
    tuning: Tuning,
}

impl Choice {
    /// Refuses what no input could make right.
    pub fn check(&self) -> anyhow::Result<()> {
        let usage = |message: String| Err(UsageError(message).into());
        if self.capacity() == Some(0) {
            return usage(
                "--keys must be at least 1; leave it out to have the keys counted".into(),
            );
        }
        if let Err(error) = Demand::new(self.capacity().unwrap_or(1), self.fpr.0) {
            return usage(error.to_string());
        }
        if let Some(kind) = self.kind().filter(|kind| !self.is_tunable(kind)) {
            let tunable: Vec<&str> = Kind::ALL
                .into_iter()
                .filter(|kind| self.is_tunable(kind))
                .map(Kind::name)
                .collect();
            return usage(format!(
                "{kind} has no --tuning {}; leave it out, or use --filter {}",
                self.tuning.name(),
                tunable.join(", ")
            ));
        }
        self.for_keys(1, KeyForm::Raw)?;
        Ok(())
    }

    /// The number given with `--keys`.
    pub fn capacity(&self) -> Option<u64> {
        self.keys.map(|keys| keys.0)
    }

    /// The filter to build, if it can be made before its keys are read.
    pub fn streamed(&self, form: KeyForm) -> Result<Option<(Kind, Demand)>, Error> {
        let can_stream = self.kind().is_some_and(|kind| STREAMED.contains(&kind));
        self.capacity()
            .filter(|_| can_stream)
            .map(|keys| self.for_keys(keys, form))
            .transpose()
    }

    /// The filter to build for `count` distinct keys. They may be more than it is for.
    pub fn for_keys(&self, count: u64, form: KeyForm) -> Result<(Kind, Demand), Error> {
        let capacity = match self.capacity() {
            Some(keys) if self.filter == Some(Kind::ScalableBloom) => keys.max(count),
            keys => keys.unwrap_or(count),
        };
        let demand =
            Demand::new(capacity, self.fpr.0 / f64::from(form.probes()))?.tuned(self.tuning);
        Ok((self.smallest(demand)?.0, demand))
    }

    /// The size that `file` would have with `--fpr 1e-6`, if that is a stricter target.
    pub fn bytes_for_one_in_a_million(&self, file: &FilterFile) -> Option<u64> {
        let target = ONE_IN_A_MILLION / f64::from(file.key_form().probes());
        let demand = Demand::new(file.filter().demand().keys(), target).ok()?;
        let (_, bytes) = self.smallest(demand.tuned(self.tuning)).ok()?;
        (file.expected_fpr() > ONE_IN_A_MILLION && self.fpr.0 > ONE_IN_A_MILLION).then_some(bytes)
    }

    fn kind(&self) -> Option<Kind> {
        self.filter.or(self.keys.map(|_| Kind::Bloom))
    }

    fn is_tunable(&self, kind: &Kind) -> bool {
        kind.tunings().contains(&self.tuning)
    }

    /// The smallest filter that the options allow, and its bytes.
    fn smallest(&self, demand: Demand) -> Result<(Kind, u64), Error> {
        Kind::ALL
            .into_iter()
            .filter(|kind| self.kind().is_none_or(|only| only == *kind) && self.is_tunable(kind))
            .filter_map(|kind| Some((kind, kind.plan(demand).ok()?.bytes)))
            .min_by_key(|&(_, bytes)| bytes)
            .ok_or(demand.unreachable())
    }
}

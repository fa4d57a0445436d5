//! What every contender must do, whoever wrote it. Run [`check`] in a test on your own.

use crate::{Call, Contender, Failure, Instance, KeySet, Keys, Lookup, Offer, Route};
use filterlab_filters::{Demand, Seed};
use filterlab_records::{Origin, Proportion};
use filterlab_workload::{KeySource, Urls};

const SEED: Seed = Seed(1);
const MOST_BYTES: u64 = 50 << 20;

/// The seeded keys of the checks. Making them takes longer than most checks.
pub struct Fixture {
    urls: Urls,
    members: KeySet,
    absent: KeySet,
}

impl Default for Fixture {
    fn default() -> Self {
        let urls = Urls::new(SEED.0);
        Self {
            members: KeySet::members(&urls, SEED, 0..200_000, true),
            absent: KeySet::absent(&urls, SEED, 0..2_000_000, true),
            urls,
        }
    }
}

/// A check that a contender did not pass.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Nonconformance(String);

impl From<Failure> for Nonconformance {
    fn from(failure: Failure) -> Self {
        Self(failure.to_string())
    }
}

impl From<Nonconformance> for String {
    fn from(error: Nonconformance) -> Self {
        error.0
    }
}

type Outcome = Result<(), Nonconformance>;

fn ensure(holds: bool, broken: impl FnOnce() -> String) -> Outcome {
    if holds {
        Ok(())
    } else {
        Err(Nonconformance(broken()))
    }
}

/// Runs every check. The error names the first that fails.
pub fn check(contender: &Contender, fixture: &Fixture) -> Outcome {
    // Every check skips a demand that is out of reach, so one that plans nothing would pass all.
    let is_planned = |keys| {
        contender
            .offer(demand(keys, 0.01), Urls::MEAN_LENGTH)
            .is_ok_and(|offer| offer.bytes < MOST_BYTES)
    };
    ensure(is_planned(2000) && is_planned(200_000), || {
        format!(
            "{} has no plan for 2,000 or 200,000 keys at 1%",
            contender.name()
        )
    })?;
    for keys in (0..40).chain([100, 1000, 4096, 65_536]) {
        for target in [0.5, 0.01, 1e-4, 1e-9] {
            for &tuning in contender.tunings() {
                with_offer(contender, demand(keys, target).tuned(tuning), |offer| {
                    holds_its_keys(offer, fixture)
                })?;
            }
        }
    }
    for target in [0.3, 0.01, 1e-3, 3e-5] {
        with_offer(contender, demand(200_000, target), |offer| {
            matches_its_model(offer, fixture)
        })?;
    }
    with_offer(contender, demand(2000, 0.01), |offer| {
        takes_repeats(offer, fixture)
    })
}

fn demand(keys: u64, target: f64) -> Demand {
    Demand::new(keys, target).expect("the checks' demands are valid")
}

/// Skips a demand that is below the contender's floor, or that only a huge table would meet.
fn with_offer(contender: &Contender, demand: Demand, check: impl Fn(&Offer) -> Outcome) -> Outcome {
    let offer = contender
        .offer(demand, Urls::MEAN_LENGTH)
        .ok()
        .filter(|offer| offer.bytes < MOST_BYTES);
    let context = |broken| {
        let (name, keys, target) = (contender.name(), demand.keys(), demand.target());
        Nonconformance(format!("{name} with {keys} keys at {target}: {broken}"))
    };
    offer.map_or(Ok(()), |offer| check(&offer).map_err(context))
}

fn finds_all(instance: &dyn Instance, members: Keys) -> Outcome {
    let found = [
        instance.count(Call::Loop, members),
        instance.count(Call::Batch, members),
        instance.find(Lookup::of_bytes(Call::Batch), Route::To(0), members),
        instance.find(Lookup::of_bytes(Call::Alone), Route::To(0), members),
    ];
    ensure(found == [members.len(); 4], || {
        format!("found {found:?} of {} keys", members.len())
    })
}

fn holds_its_keys(offer: &Offer, fixture: &Fixture) -> Outcome {
    let members = fixture
        .members
        .keys()
        .slice(0..offer.demand.keys() as usize);
    let absent = fixture.absent.keys().slice(0..3000);
    ensure(offer.expected_fpr <= offer.demand.target(), || {
        "plans for a rate above the target".into()
    })?;
    let built = offer.build(SEED, members)?;
    finds_all(&*built, members)?;
    ensure(built.bytes() <= offer.bytes, || {
        format!(
            "holds {} bytes, over its plan's {}",
            built.bytes(),
            offer.bytes
        )
    })?;
    ensure(
        built.count(Call::Loop, absent) == built.count(Call::Batch, absent),
        || "single and batch lookups differ".into(),
    )?;
    // Some crates' empty filters match at their usual rate.
    let is_ours = offer.profile().origin == Origin::Filterlab;
    ensure(
        !(is_ours && members.is_empty()) || built.count(Call::Loop, absent) == 0,
        || "matches while empty".into(),
    )?;

    let capabilities = offer.profile().capabilities;
    if capabilities.insert {
        let (mut filled, (first, second)) =
            (offer.empty(SEED)?, members.split_at(members.len() / 2));
        let accepted = filled.insert(false, first) + filled.insert(true, second);
        ensure(accepted == members.len(), || {
            format!("took only {accepted} keys")
        })?;
        finds_all(&*filled, members)?;
        if capabilities.remove {
            ensure(filled.remove(first) == first.len(), || {
                "did not find a key to remove".into()
            })?;
            finds_all(&*filled, second)?;
            let kept = second.len().min(first.len());
            let (old, new) = (second.slice(0..kept), first.slice(0..kept));
            ensure(filled.churn(7, old, new) == (kept, kept), || {
                "failed a batch of changes".into()
            })?;
            finds_all(&*filled, new)?;
        }
    }
    Ok(())
}

/// A Bloom filter's fill, and so its rate, varies between tables. At this size that is within 1%,
/// which is allowed for beyond the probes' own 4.5 sigma.
fn matches_its_model(offer: &Offer, fixture: &Fixture) -> Outcome {
    let (built, absent) = (
        offer.build(SEED, fixture.members.keys())?,
        fixture.absent.keys(),
    );
    let measured = Proportion::new(built.count(Call::Batch, absent) as u64, absent.len() as u64);
    let nearest = measured
        .rate()
        .clamp(0.99 * offer.expected_fpr, 1.01 * offer.expected_fpr);
    ensure(measured.agrees_with(nearest), || {
        format!(
            "has a rate of {measured}, and its model {}",
            offer.expected_fpr
        )
    })
}

/// One key a thousand times, among others.
fn takes_repeats(offer: &Offer, fixture: &Fixture) -> Outcome {
    let repeats = KeySet::generate(SEED, 0..2000, true, |at, out| {
        fixture.urls.member(at.min(1000), out)
    });
    let built = offer.build(SEED, repeats.keys())?;
    finds_all(&*built, repeats.keys())?;
    ensure(built.bytes() <= offer.bytes, || {
        "repeats made it grow".into()
    })?;
    if offer.profile().capabilities.insert && offer.profile().origin == Origin::Filterlab {
        let mut filled = offer.empty(SEED)?;
        filled.insert(false, repeats.keys());
        finds_all(&*filled, repeats.keys())?;
        ensure(filled.bytes() <= offer.bytes, || {
            "repeated inserts made it grow".into()
        })?;
    }
    Ok(())
}

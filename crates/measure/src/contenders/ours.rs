//! One adapter for every filter of `filterlab-filters`.

use crate::{Contender, Key, Keys, Subject};
use filterlab_filters::{
    Change, Demand, Error, Filter, Insert, KeyHash, Kind, Named, Plan, Remove, Save, Seed, Tuning,
};
use filterlab_records::{Capabilities, Family, Origin, Profile};
use std::marker::PhantomData;
use std::sync::LazyLock;

/// The contender for filter `F`, which changes as `C` says.
pub fn ours<F: Named, C: Changes<F>>(family: Family, about: &str) -> Contender {
    Contender::new::<Ours<F, C>>(profile(F::KIND, family, about))
}

pub(super) fn profile(kind: Kind, family: Family, about: &str) -> Profile {
    Profile {
        name: kind.name().into(),
        family,
        origin: Origin::Filterlab,
        package: "filterlab-filters".into(),
        version: env!("CARGO_PKG_VERSION").into(),
        classic: matches!(
            kind,
            Kind::Bloom | Kind::CountingBloom | Kind::Cuckoo | Kind::Xor
        ),
        capabilities: Capabilities {
            insert: kind.can(Change::Insert),
            remove: kind.can(Change::Remove),
            merge: kind.can(Change::Merge),
            grow: kind.can(Change::Grow),
            batch: true,
        },
        about: about.into(),
        shared: false,
        overfill: None,
    }
}

/// Calls the library's traits that a filter has. By default, it has neither.
pub trait Changes<F>: Send + Sync + 'static {
    fn insert(_: &mut F, _: KeyHash) -> bool {
        false
    }

    fn insert_batch(_: &mut F, _: &[KeyHash]) -> usize {
        0
    }

    fn remove(_: &mut F, _: KeyHash) -> bool {
        false
    }

    fn remove_batch(_: &mut F, _: &[KeyHash]) -> usize {
        0
    }
}

pub struct Fixed;
pub struct Inserts;
pub struct Removes;

impl<F> Changes<F> for Fixed {}

impl<F: Insert> Changes<F> for Inserts {
    #[inline]
    fn insert(filter: &mut F, hash: KeyHash) -> bool {
        filter.insert_hash(hash).is_ok()
    }

    fn insert_batch(filter: &mut F, hashes: &[KeyHash]) -> usize {
        filter
            .insert_hashes(hashes)
            .map_or_else(|full| full.accepted, |()| hashes.len())
    }
}

impl<F: Remove> Changes<F> for Removes {
    #[inline]
    fn insert(filter: &mut F, hash: KeyHash) -> bool {
        Inserts::insert(filter, hash)
    }

    fn insert_batch(filter: &mut F, hashes: &[KeyHash]) -> usize {
        Inserts::insert_batch(filter, hashes)
    }

    #[inline]
    fn remove(filter: &mut F, hash: KeyHash) -> bool {
        filter.remove_hash(hash)
    }

    fn remove_batch(filter: &mut F, hashes: &[KeyHash]) -> usize {
        filter.remove_hashes(hashes)
    }
}

/// A file's header, padding and checksum.
fn file_overhead(kind: Kind) -> u64 {
    let empty = Demand::new(1, 0.5).and_then(|demand| kind.build(demand, Seed::default(), &[]));
    empty.map_or(0, |filter| {
        filter.file_bytes().saturating_sub(filter.bytes())
    })
}

struct Ours<F, C>(F, PhantomData<C>);

impl<F: Named, C: Changes<F>> Subject for Ours<F, C> {
    type Shape = F::Shape;

    const TUNINGS: &[Tuning] = F::TUNINGS;

    fn overhead_bytes() -> u64 {
        static IN_FILE: LazyLock<[u64; Kind::ALL.len()]> =
            LazyLock::new(|| Kind::ALL.map(file_overhead));
        IN_FILE[F::KIND as usize - 1].max(size_of::<F>() as u64)
    }

    fn plan(demand: Demand, _: f64) -> Result<Plan<F::Shape>, Error> {
        F::plan(demand)
    }

    fn build(plan: &Plan<F::Shape>, seed: Seed, keys: Keys) -> Result<Self, String> {
        let filter = F::build(plan, seed, keys.hashes()).map_err(|error| error.to_string())?;
        Ok(Self(filter, PhantomData))
    }

    fn bytes(&self) -> u64 {
        self.0.bytes()
    }

    #[inline(always)]
    fn contains(&self, key: Key) -> bool {
        self.0.contains_hash(key.hash)
    }

    fn contains_batch(&self, keys: Keys, answers: &mut [bool]) {
        self.0.contains_hashes(keys.hashes(), answers);
    }

    #[inline]
    fn insert(&mut self, key: Key) -> bool {
        C::insert(&mut self.0, key.hash)
    }

    fn insert_batch(&mut self, keys: Keys) -> usize {
        C::insert_batch(&mut self.0, keys.hashes())
    }

    #[inline]
    fn remove(&mut self, key: Key) -> bool {
        C::remove(&mut self.0, key.hash)
    }

    fn remove_batch(&mut self, keys: Keys) -> usize {
        C::remove_batch(&mut self.0, keys.hashes())
    }

    fn recipe(plan: &Plan<F::Shape>) -> Option<String> {
        let (kind, keys, target) = (F::KIND, plan.demand.keys(), plan.demand.target());
        let tuned = match plan.demand.tuning() {
            Tuning::Smallest => String::new(),
            tuning => format!(".tuned(Tuning::{tuning:?})"),
        };
        let made = if kind.can(Change::Insert) {
            format!(
                "let mut filter = {kind:?}::empty(demand, Seed::default())?;\nfilter.insert_batch(&keys)?;"
            )
        } else {
            format!(
                "let hashes: Vec<_> = keys.iter().map(|key| Seed::default().hash(key)).collect();\n\
                 let filter = {kind:?}::build(&{kind:?}::plan(demand)?, Seed::default(), &hashes)?;"
            )
        };
        Some(format!(
            "use filterlab_filters::prelude::*;\nlet demand = Demand::new({keys}, {target:?})?{tuned};\n{made}\n\
             let maybe = filter.contains(keys[0]);"
        ))
    }
}

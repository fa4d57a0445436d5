//! Times the library against the best crate of each family, as a user's own program would call
//! them: `cargo run --release --manifest-path speed/Cargo.toml -- [KEYS,..] [FILTER,..] [OFFSET]`.
//! A view starts OFFSET bytes past the start of a page.
//!
//! Each cell is how many times as fast ours is, and the two times in ns per key.

mod lookups;
mod rounds;

use filterlab_filters::{KeyHash, Named, prelude::*};
use filterlab_records::Count;
use lookups::{Keys, Single};
use memmap2::MmapMut;
use rounds::cell;
use std::error::Error;
use xorf::Filter as _;

include!("../../crates/measure/src/contenders/pass_through.rs");

const SIZES: &str = "130k,700k,2.3M,11M,37M";
const TARGET: f64 = 0.01;
/// The rate of a breadcrumb filter with 8-bit remainders.
const CHURN_TARGET: f64 = 0.004;

type Outcome = Result<(), Box<dyn Error>>;

fn build<F: Build>(hashes: &[KeyHash], target: f64, tuning: Tuning) -> F {
    let demand = Demand::new(hashes.len() as u64, target).map(|demand| demand.tuned(tuning));
    let built = demand
        .and_then(F::plan)
        .and_then(|plan| F::build(&plan, Seed(0), hashes));
    built.expect("the demand is an ordinary one")
}

/// A file's bytes in the same kind of pages as an owned filter's, and where they start.
fn stored(file: &[u8]) -> Result<(MmapMut, usize), Box<dyn Error>> {
    let offset = std::env::args().nth(3).map_or(Ok(0), |text| text.parse())?;
    let mut memory = MmapMut::map_anon(offset + file.len())?;
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage)?;
    memory[offset..].copy_from_slice(file);
    Ok((memory, offset))
}

/// Prints a line: our filter's lookups and its view's against the rival's, and then both builds.
macro_rules! race {
    ($keys:ident, $filter:ident, $target:expr, $tuning:ident, $name:literal, $build:expr, $rival:expr) => {{
        let build_ours = || build::<$filter>(&$keys.members, $target, Tuning::$tuning);
        let (ours, theirs) = (build_ours(), $build());
        let (memory, offset) = stored(&ours.to_bytes())?;
        let view = $filter::try_from(FilterView::open(&memory[offset..])?.into_filter())?;
        print!(
            "{:16}{:9}{:13}",
            $filter::KIND,
            Tuning::$tuning.name(),
            $name
        );
        $keys.race(&ours, &view, &$rival(theirs));
        let rounds = if $keys.members.len() > 5_000_000 {
            3
        } else {
            9
        };
        println!(
            "{}",
            cell(
                rounds,
                &mut |_| drop(build_ours()),
                &mut |_| drop($build()),
                $keys.members.len()
            )
        );
    }};
}

fn lookups(keys: &Keys, is_wanted: &dyn Fn(&str) -> bool) -> Outcome {
    let numbers = Vec::from_iter(keys.members.iter().map(|hash| hash.0));
    let demand = Demand::new(numbers.len() as u64, TARGET)?;
    let (shape, block_bytes) = (Bloom::plan(demand)?.shape, SplitBlock::plan(demand)?.bytes);
    let fastbloom = || {
        let mut filter =
            fastbloom::BloomFilter::with_num_bits(shape.bits() as usize).hashes(shape.hashes());
        numbers
            .iter()
            .for_each(|&hash| _ = filter.insert_hash(hash));
        filter
    };
    let sbbf = || {
        let mut filter = sbbf_rs_safe::Filter::new(8, block_bytes as usize);
        numbers
            .iter()
            .for_each(|&hash| _ = filter.insert_hash(hash));
        filter
    };
    // Its 8-bit fingerprints give 1% only in a table that is a third full.
    let cuckoofilter = || {
        let mut filter =
            cuckoofilter::CuckooFilter::<PassThrough>::with_capacity(numbers.len() * 16 / 5);
        numbers.iter().for_each(|hash| _ = filter.add(hash));
        filter
    };
    let (xor, fuse) = (
        || xorf::Xor8::from(&numbers),
        || xorf::BinaryFuse8::try_from(&numbers).expect("it solves"),
    );
    let pleat = || pleat::filter::Ribbon::<7>::from_keys_pleated(&numbers);
    let pleat_std =
        || pleat::filter::StdRibbon::<7>::from_keys_pleated(&numbers).expect("it solves");

    if is_wanted("bloom") {
        race!(
            keys,
            Bloom,
            TARGET,
            Smallest,
            "fastbloom",
            fastbloom,
            |own| Single(own, |own: &fastbloom::BloomFilter, hash| own
                .contains_hash(hash))
        );
    }
    if is_wanted("split-block") {
        race!(keys, SplitBlock, TARGET, Smallest, "sbbf", sbbf, |own| {
            Single(own, sbbf_rs_safe::Filter::contains_hash)
        });
    }
    if is_wanted("wide-block") {
        let split = || build::<SplitBlock>(&keys.members, TARGET, Tuning::Smallest);
        race!(
            keys,
            WideBlock,
            TARGET,
            Smallest,
            "split-block",
            split,
            lookups::Ours
        );
    }
    if is_wanted("cuckoo") {
        let rival = |own| {
            Single(own, |own: &cuckoofilter::CuckooFilter<_>, hash| {
                own.contains(&hash)
            })
        };
        race!(
            keys,
            Cuckoo,
            TARGET,
            Smallest,
            "cuckoofilter",
            cuckoofilter,
            rival
        );
        race!(
            keys,
            WindowedCuckoo,
            TARGET,
            Smallest,
            "cuckoofilter",
            cuckoofilter,
            rival
        );
    }
    if is_wanted("breadcrumb") {
        let cuckoo = || build::<Cuckoo>(&keys.members, CHURN_TARGET, Tuning::Smallest);
        race!(
            keys,
            Breadcrumb,
            CHURN_TARGET,
            Smallest,
            "cuckoo",
            cuckoo,
            lookups::Ours
        );
    }
    if is_wanted("xor") {
        let rival = |own| Single(own, |own: &xorf::Xor8, hash| own.contains(&hash));
        race!(keys, Xor, TARGET, Smallest, "xorf", xor, rival);
        race!(keys, Xor, TARGET, Aligned, "xorf", xor, rival);
    }
    if is_wanted("fuse") {
        let rival = |own| Single(own, |own: &xorf::BinaryFuse8, hash| own.contains(&hash));
        race!(keys, Fuse, TARGET, Smallest, "xorf", fuse, rival);
        race!(keys, Fuse, TARGET, Aligned, "xorf", fuse, rival);
    }
    if is_wanted("ribbon") {
        race!(keys, Ribbon, TARGET, Smallest, "pleat", pleat, |own| own);
        race!(
            keys,
            Ribbon,
            TARGET,
            Smallest,
            "pleat-std",
            pleat_std,
            |own| own
        );
    }
    Ok(())
}

fn main() -> Outcome {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build_global()?;
    let (sizes, names) = (
        std::env::args().nth(1).unwrap_or(SIZES.into()),
        std::env::args().nth(2),
    );
    let is_wanted = |name: &str| {
        names
            .as_ref()
            .is_none_or(|names| names.split(',').any(|own| own == name))
    };
    for size in sizes.split(',') {
        let keys = Keys::new(size.parse::<Count>()?.0);
        println!(
            "\n{:38}{}",
            format!("{size} keys"),
            lookups::HEADINGS
                .map(|heading| format!("{heading:>18}"))
                .concat()
        );
        lookups(&keys, &is_wanted)?;
        if is_wanted("churn") {
            rounds::churn(&keys.members);
        }
    }
    Ok(())
}

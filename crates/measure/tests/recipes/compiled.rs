pub fn run(keys: Vec<&str>) -> Result<(), Box<dyn std::error::Error>> {
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = Bloom::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = CountingBloom::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = SplitBlock::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = WideBlock::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = ScalableBloom::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = Cuckoo::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?.tuned(Tuning::Roomy);
let mut filter = Cuckoo::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = WindowedCuckoo::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?.tuned(Tuning::Roomy);
let mut filter = WindowedCuckoo::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let mut filter = Breadcrumb::empty(demand, Seed::default())?;
filter.insert_batch(&keys)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let hashes: Vec<_> = keys.iter().map(|key| Seed::default().hash(key)).collect();
let filter = Xor::build(&Xor::plan(demand)?, Seed::default(), &hashes)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?.tuned(Tuning::Aligned);
let hashes: Vec<_> = keys.iter().map(|key| Seed::default().hash(key)).collect();
let filter = Xor::build(&Xor::plan(demand)?, Seed::default(), &hashes)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let hashes: Vec<_> = keys.iter().map(|key| Seed::default().hash(key)).collect();
let filter = Fuse::build(&Fuse::plan(demand)?, Seed::default(), &hashes)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?.tuned(Tuning::Aligned);
let hashes: Vec<_> = keys.iter().map(|key| Seed::default().hash(key)).collect();
let filter = Fuse::build(&Fuse::plan(demand)?, Seed::default(), &hashes)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let demand = Demand::new(1000, 0.01)?;
let hashes: Vec<_> = keys.iter().map(|key| Seed::default().hash(key)).collect();
let filter = Ribbon::build(&Ribbon::plan(demand)?, Seed::default(), &hashes)?;
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let filter = SharedBloom::new(1000, 0.01)?;
filter.insert_batch(&keys); // From any thread, as is first_sight.
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
use filterlab_filters::prelude::*;
let filter = SharedSplitBlock::new(1000, 0.01)?;
filter.insert_batch(&keys); // From any thread, as is first_sight.
let maybe = filter.contains(keys[0]);
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut filter = fastbloom::BloomFilter::with_num_bits(9600).hashes(7);
for key in &keys { filter.insert_hash(hash(key)); }
let maybe = filter.contains_hash(hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut plain = fastbloom::BloomFilter::with_num_bits(9600).hashes(7);
for key in &keys { plain.insert_hash(hash(key)); }
let filter = fastbloom::AtomicBloomFilter::from_vec(plain.iter().collect()).hashes(7);
let maybe = filter.contains_hash(hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut filter = growable_bloom_filter::GrowableBloom::new(0.0016423758110424111, 1000);
for key in &keys { filter.insert(hash(key)); }
let maybe = filter.contains(hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut filter = sbbf_rs_safe::Filter::new(8, 1344);
for key in &keys { filter.insert_hash(hash(key)); }
let maybe = filter.contains_hash(hash(keys[0]));
assert!(maybe);
}
{
/// Passes a key's hash through. The crate hashes fingerprints with it too, and those need mixing.
#[derive(Default)]
struct PassThrough(u64);
impl std::hash::Hasher for PassThrough {
    #[inline] fn write_u64(&mut self, hash: u64) { self.0 = hash; }
    #[inline] fn write_usize(&mut self, _length: usize) {}
    #[inline] fn finish(&self) -> u64 { self.0 }
    #[inline] fn write(&mut self, fingerprint: &[u8]) {
        let spread = (u64::from(fingerprint[0]) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = (spread ^ (spread >> 32)).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32;
    }
}
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut filter = cuckoofilter::CuckooFilter::<PassThrough>::with_capacity(4096);
for key in &keys { filter.add(&hash(key))?; } // After an error it has lost a key: rebuild it.
let maybe = filter.contains(&hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut filter = qfilter::Filter::new_resizeable(1000, 1000, 0.015625)?;
for key in &keys { filter.insert_fingerprint(true, hash(key))?; }
let maybe = filter.contains_fingerprint(hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut filter = qfilter::Filter::new_resizeable(1000, 64000, 0.015625)?;
for key in &keys { filter.insert_fingerprint(true, hash(key))?; }
let maybe = filter.contains_fingerprint(hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();
hashes.sort_unstable();
hashes.dedup(); // A repeat would hang or fail the build.
let filter = xorf::Xor8::try_from(&hashes)?;
let maybe = xorf::Filter::contains(&filter, &hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();
hashes.sort_unstable();
hashes.dedup(); // A repeat would hang or fail the build.
let filter = xorf::BinaryFuse8::try_from(&hashes)?;
let maybe = xorf::Filter::contains(&filter, &hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();
let filter = pleat::filter::Ribbon::<7>::from_keys_pleated(&hashes);
let maybe = filter.contains(hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let hashes: Vec<u64> = keys.iter().map(|key| hash(key)).collect();
let filter = pleat::filter::StdRibbon::<7>::from_keys_pleated(&hashes)?;
let maybe = filter.contains(hash(keys[0]));
assert!(maybe);
}
{
let hash = |key: &str| xxhash_rust::xxh3::xxh3_64(key.as_bytes());
let mut set = hashbrown::HashTable::<Box<str>>::with_capacity(1000);
for &key in &keys { set.entry(hash(key), |held| **held == *key, |held| hash(held)).or_insert_with(|| key.into()); }
let maybe = set.find(hash(keys[0]), |held| **held == *keys[0]).is_some();
assert!(maybe);
}
Ok(())
}

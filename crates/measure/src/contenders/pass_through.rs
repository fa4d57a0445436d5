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

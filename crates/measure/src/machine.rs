//! Facts about this machine. One that cannot be read is unknown.

use filterlab_records::{ByteSize, Machine};
use sysinfo::{
    CpuRefreshKind, MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System,
};

fn system() -> Option<System> {
    let memory = MemoryRefreshKind::nothing().with_ram();
    System::new_with_specifics(
        RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(memory),
    )
    .ok()
}

/// This machine, for a report.
pub fn machine() -> Machine {
    let system = system();
    let cpu = system
        .iter()
        .flat_map(System::cpus)
        .next()
        .map(|cpu| cpu.brand().trim().to_owned());
    Machine {
        cpu: cpu.filter(|name| !name.is_empty()),
        cores: std::thread::available_parallelism()
            .ok()
            .map(|cores| cores.get() as u64),
        memory_bytes: system
            .as_ref()
            .map(System::total_memory)
            .filter(|&bytes| bytes > 0),
        l2_bytes: cache_bytes(2),
        l3_bytes: cache_bytes(3),
        os: std::env::consts::OS.into(),
        arch: std::env::consts::ARCH.into(),
        simd: simd_name(),
        optimized: !cfg!(debug_assertions),
        huge_pages: crate::allocator::prepare_allocator(),
        compiler: Some(env!("COMPILER").to_owned()).filter(|name| !name.is_empty()),
    }
}

/// The vector instructions that our filters choose.
fn simd_name() -> String {
    let level = format!("{:?}", fearless_simd::Level::new());
    level.split('(').next().unwrap_or_default().to_lowercase()
}

/// Only Linux has these files.
fn cache_bytes(level: u32) -> Option<u64> {
    let fact = |index: u32, name: &str| {
        std::fs::read_to_string(format!(
            "/sys/devices/system/cpu/cpu0/cache/index{index}/{name}"
        ))
        .ok()
    };
    let index = (0..8)
        .find(|&index| fact(index, "level").is_some_and(|text| text.trim().parse() == Ok(level)))?;
    format!("{}iB", fact(index, "size")?.trim())
        .parse()
        .ok()
        .map(|ByteSize(bytes)| bytes)
}

/// The memory that a run may plan to use: 7 GiB, so as to stay within 8 with the allocator's own
/// overhead, or three quarters of what is free, on the machine and in this process's own cgroup.
pub fn memory_budget() -> u64 {
    const MOST: u64 = 7 << 30;
    let (Some(mut system), Ok(own)) = (system(), sysinfo::get_current_pid()) else {
        return MOST;
    };
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing(),
    );
    let limits = system.process(own).and_then(|own| own.cgroup_limits());
    let in_container = limits.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let free = [Some(system.available_memory()), in_container]
        .into_iter()
        .flatten()
        .filter(|&bytes| bytes > 0);
    free.map(|bytes| bytes / 4 * 3).fold(MOST, u64::min)
}

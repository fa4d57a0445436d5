//! A table file with its filters embedded, as a storage engine keeps them. Each block of rows has a
//! filter, and a reader asks those in the memory-mapped file before it reads a block.
//!
//! `cargo run --release -p filterlab-filters --example table_file`
//!
//! The file is a run of parts, each after its length in eight bytes: a filter, its block, and so on.

use filterlab_filters::{Borrowed, prelude::*};
use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};

const ROWS_IN_A_BLOCK: usize = 4096;

/// A row is an id and a value.
fn write(rows: &[[u64; 2]], mut out: impl Write) -> Result<(), Box<dyn Error>> {
    for rows in rows.chunks(ROWS_IN_A_BLOCK) {
        let filter = Fuse::from_keys(rows.iter().map(|&[id, _]| id), 0.001)?;
        out.write_all(&filter.file_bytes().to_le_bytes())?;
        filter.write_to(&mut out)?;
        let block = Vec::from_iter(
            rows.as_flattened()
                .iter()
                .flat_map(|number| number.to_le_bytes()),
        );
        out.write_all(&(block.len() as u64).to_le_bytes())?;
        out.write_all(&block)?;
    }
    Ok(out.flush()?)
}

struct Table<'a> {
    blocks: Vec<(Fuse<Borrowed<'a>>, &'a [u8])>,
    blocks_read: usize,
}

fn next_part<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], &'static str> {
    let length = rest
        .split_off(..8)
        .and_then(<[u8]>::first_chunk)
        .map(|&bytes| u64::from_le_bytes(bytes));
    length
        .and_then(|length| rest.split_off(..length as usize))
        .ok_or("the table file is cut short")
}

impl<'a> Table<'a> {
    /// Copies no filter. An engine with checksums of its own would use `open_without_checksum`.
    fn open(mut file: &'a [u8]) -> Result<Self, Box<dyn Error>> {
        let mut blocks = Vec::new();
        while !file.is_empty() {
            let filter = FilterView::open(next_part(&mut file)?)?
                .into_filter()
                .try_into()?;
            blocks.push((filter, next_part(&mut file)?));
        }
        Ok(Self {
            blocks,
            blocks_read: 0,
        })
    }

    fn get(&mut self, id: u64) -> Option<u64> {
        // All the filters have one seed, so the id is hashed once.
        let hash = Seed::default().hash(id);
        let mut likely = self
            .blocks
            .iter()
            .filter(|(filter, _)| filter.contains_hash(hash));
        likely.find_map(|(_, block)| {
            self.blocks_read += 1;
            let mut rows = block
                .as_chunks()
                .0
                .as_chunks()
                .0
                .iter()
                .map(|row| row.map(u64::from_le_bytes));
            rows.find_map(|[own, value]| (own == id).then_some(value))
        })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let rows = Vec::from_iter((0..200_000).map(|n| [3 * n, n * n]));
    let file: File = tempfile::tempfile()?;
    write(&rows, BufWriter::new(&file))?;
    #[allow(unsafe_code)]
    // SAFETY: the file has no name, so nothing else can change it.
    let map = unsafe { memmap2::Mmap::map(&file)? };

    let mut table = Table::open(&map)?;
    assert!(
        rows.iter()
            .step_by(97)
            .all(|&[id, value]| table.get(id) == Some(value))
    );
    table.blocks_read = 0;
    assert!((0..10_000).all(|n| table.get(3 * n + 1).is_none()));
    let (read, all) = (table.blocks_read, 10_000 * table.blocks.len());
    println!(
        "10,000 lookups of absent ids read {read} blocks. Without filters they would read {all}."
    );
    assert!(read < all / 800);
    Ok(())
}

#[test]
fn it_finds_every_row_and_skips_nearly_every_block() {
    main().unwrap();
}

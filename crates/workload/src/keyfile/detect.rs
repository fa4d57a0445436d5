//! Tells a key file's layout from the options, its name and its first lines.

use super::grid::{Grid, TITLE_ROWS};
use super::jsonl::{self, Field};
use super::layout::Layout;
use super::sample::Sample;
use super::{Error, Format, Options, hosts};

/// Whether a whole line may be a key that was read before.
pub type IsKnown = Box<dyn Fn(&[u8]) -> bool + Send>;

/// All that is known about a key file besides its text.
pub struct Detector {
    pub options: Options,
    /// The format that the file's name suggests.
    named: Option<Format>,
    pub is_known: Option<IsKnown>,
}

impl Detector {
    pub fn new(name: &str, options: Options) -> Self {
        let name = name.to_ascii_lowercase();
        let is_packing = |ending: &&str| ["gz", "zst", "zstd"].contains(ending);
        let endings = name.split_once('.').map_or("", |(_, endings)| endings);
        let named = match endings.rsplit('.').find(|ending| !is_packing(ending)) {
            Some("csv" | "tsv" | "tab") => Some(Format::Csv),
            Some("jsonl" | "ndjson" | "json") => Some(Format::Jsonl),
            _ => None,
        };
        Self {
            options,
            named,
            is_known: None,
        }
    }

    /// The layout, if the options leave nothing to find out.
    pub fn given(&self) -> Option<Layout> {
        match self.options.format? {
            Format::List => Some(Layout::List),
            Format::Raw => Some(Layout::Raw),
            Format::Hosts => Some(Layout::Hosts),
            Format::Csv | Format::Tsv | Format::Jsonl => None,
        }
    }

    /// The layout of a sample that will get no more lines.
    pub fn layout(&self, sample: &Sample) -> Result<Layout, Error> {
        let Options { format, column, .. } = &self.options;
        let column = column.as_ref();
        if sample.content().next().is_none() || self.is_known_list(sample) {
            return Ok(Layout::List);
        }
        if let Some((line, _)) = sample.lines().find(|(_, line)| line.contains(&0)) {
            return Err(Error::Binary { line });
        }
        let may_be_json = matches!(format, None | Some(Format::Jsonl));
        if may_be_json && jsonl::is_document(sample) {
            return Err(Error::Foreign {
                what: "one JSON document, not JSON Lines",
                remedy: "put a value on each line first, as `jq -c '.[]'` does",
            });
        }
        let named_json = self.named == Some(Format::Jsonl)
            && sample
                .content()
                .any(|(_, line)| line[0] == b'{' || line[0] == b'"');
        if *format == Some(Format::Jsonl) || may_be_json && (named_json || jsonl::recognise(sample))
        {
            return Field::choose(sample, column).map(Layout::Jsonl);
        }
        let asked_for = format.is_some() || column.is_some();
        if !asked_for && hosts::recognise(sample) {
            return Ok(Layout::Hosts);
        }
        let declared = asked_for || self.named == Some(Format::Csv);
        match self.grid(sample) {
            Some(grid) if declared || grid.is_evident() => grid.table(column).map(Layout::Table),
            _ => Ok(Layout::List),
        }
    }

    /// The layout of the lines that have arrived so far, or `None` if they look like a title or a
    /// header, which need no answer.
    pub fn layout_so_far(&self, sample: &Sample) -> Result<Option<Layout>, Error> {
        let is_header = !self.is_known_list(sample)
            && self.grid(sample).is_some_and(|grid| grid.is_header_alone());
        match self.layout(sample) {
            Ok(Layout::List) if is_header => Ok(None),
            Err(Error::NoSuchColumn { .. })
                if sample.content().count() < TITLE_ROWS && self.may_be_titles(sample) =>
            {
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    fn may_be_titles(&self, sample: &Sample) -> bool {
        self.grid(sample).is_some_and(|grid| !grid.has_addresses()) && !jsonl::recognise(sample)
    }

    /// Whether no option gives a format, and every line is a known key as it stands. Hosts prove
    /// nothing: a row that starts with a URL has the host of that URL.
    fn is_known_list(&self, sample: &Sample) -> bool {
        let is_known = self
            .is_known
            .as_ref()
            .filter(|_| self.options == Options::default());
        is_known.is_some_and(|is_known| sample.content().all(|(_, line)| is_known(line)))
    }

    fn grid(&self, sample: &Sample) -> Option<Grid> {
        let separators: &[u8] = match self.options.format {
            Some(Format::Tsv) => b"\t",
            _ => b",;\t",
        };
        Grid::best(sample, separators, self.options.column.as_ref())
    }
}

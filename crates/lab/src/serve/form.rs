//! The page's state, as the text of its address.

use crate::{Error, Experiment, Limits, Preset, Protocol, Setting, Study};
use filterlab_records::{ByteSize, Count};

/// These keep an address within what browsers take.
const MOST_ADDED: usize = 50;
const LONGEST_KEY: usize = 500;
/// Reruns of the checks, after which the probes start over.
pub const ROUNDS: u64 = 1000;

/// The fields hold what was typed, so that a bad value can be shown for correction.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    pub memory: String,
    pub hashes: String,
    pub keys: String,
    pub probes: String,
    pub seed: String,
    pub added: Vec<String>,
    pub trace: Option<String>,
    /// A position to zoom on.
    pub zoom: Option<u64>,
    pub round: u64,
}

impl Form {
    pub fn of(protocol: &Protocol) -> Self {
        let form = Self {
            probes: exact_count(protocol.probes),
            seed: protocol.seed.to_string(),
            trace: protocol.trace.clone(),
            ..Self::default()
        };
        form.with(protocol.setting)
    }

    /// The same keys in another filter.
    pub fn with(&self, setting: Setting) -> Self {
        Self {
            memory: exact_size(setting.bits()),
            hashes: setting.hashes().to_string(),
            keys: exact_count(setting.keys()),
            zoom: None,
            round: 0,
            ..self.clone()
        }
    }

    /// Takes in a query string. A field that is refused does not keep the others out.
    pub fn read(&mut self, query: &str) -> Result<(), Error> {
        let mut outcome = Ok(());
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            outcome = outcome.and(self.set(&name, value.into_owned()));
        }
        outcome
    }

    fn set(&mut self, name: &str, value: String) -> Result<(), Error> {
        let unusable = |why: String| Err(Error::Unusable(why));
        if value.len() > LONGEST_KEY {
            let length = Count(value.len() as u64);
            return unusable(format!(
                "the page takes up to {LONGEST_KEY} bytes in a field, not {length}; shorten it"
            ));
        }
        match name {
            "memory" => self.memory = value,
            "bits" => self.memory = format!("{value} bits"),
            "hashes" => self.hashes = value,
            "keys" => self.keys = value,
            "probes" => self.probes = value,
            "seed" => self.seed = value,
            "preset" => *self = self.with(Preset::named(&value)?.setting()),
            "zoom" => self.zoom = Some(count("Zoom", &value)?),
            "round" => self.round = count("Round", &value)? % ROUNDS,
            "insert" | "trace" if value.is_empty() => return unusable("type a key first".into()),
            "trace" => self.trace = Some(value),
            "insert" => {
                self.set("added", value.clone())?;
                self.trace = Some(value);
            }
            "added" if self.added.contains(&value) => {}
            "added" if self.added.len() < MOST_ADDED => self.added.push(value),
            "added" => {
                return unusable(format!(
                    "the page holds up to {MOST_ADDED} keys of your own; clear them to insert more"
                ));
            }
            _ => {
                return unusable(
                    "the address has an unknown field; use memory, bits, hashes, keys, probes, \
                     seed, preset, added or trace"
                        .into(),
                );
            }
        }
        Ok(())
    }

    /// The names and values of its address.
    pub fn fields(&self) -> Vec<(&'static str, String)> {
        let mut fields = vec![
            ("memory", self.memory.clone()),
            ("hashes", self.hashes.clone()),
            ("keys", self.keys.clone()),
            ("probes", self.probes.clone()),
            ("seed", self.seed.clone()),
        ];
        fields.extend(self.added.iter().map(|key| ("added", key.clone())));
        let trace = self.trace.clone().filter(|key| !key.is_empty());
        fields.extend(trace.map(|key| ("trace", key)));
        fields.extend(self.zoom.map(|position| ("zoom", position.to_string())));
        fields.extend((self.round > 0).then(|| ("round", self.round.to_string())));
        fields
    }

    pub fn address(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        format!("?{}", query.extend_pairs(self.fields()).finish())
    }

    /// Runs what it asks for, within the server's limits.
    pub fn study(&self) -> Result<Study, Error> {
        let limits = Limits::SERVER;
        let (hashes, keys) = (count("Hashes", &self.hashes)?, count("Keys", &self.keys)?);
        let bad_seed = |_| Error::Unusable("the seed is a whole number, such as 0 or 42".into());
        let protocol = Protocol {
            setting: limits.admit(bits(&self.memory)?, hashes, keys)?,
            probes: limits.probes(Some(count("Probes", &self.probes)?))?,
            seed: self.seed.trim().parse().map_err(bad_seed)?,
            trace: self.trace.clone(),
            added: self.added.clone(),
            round: self.round,
        };
        Study::zoomed(Experiment::run(protocol, |_| ())?, limits, self.zoom)
    }
}

pub fn count(field: &'static str, text: &str) -> Result<u64, Error> {
    let count = text.parse::<Count>();
    Ok(count.map_err(|cause| Error::Unreadable(field, cause))?.0)
}

/// `100k`, where that is exact.
pub fn exact_count(count: u64) -> String {
    let short = Count(count).short();
    if short.parse() == Ok(Count(count)) {
        short
    } else {
        count.to_string()
    }
}

/// The bits in `120KiB` or `8192 bits`.
pub fn bits(text: &str) -> Result<u64, Error> {
    if let Some(bits) = text.trim().strip_suffix("bits") {
        return count("Memory", bits);
    }
    let size = text.parse::<ByteSize>();
    Ok(8 * size.map_err(|cause| Error::Unreadable("Memory", cause))?.0)
}

/// Text that [`bits`] reads back exactly.
pub fn exact_size(bits: u64) -> String {
    let units = [("MiB", 8 << 20), ("KiB", 8 << 10), ("B", 8)].into_iter();
    let mut whole = units.filter(|&(_, size)| bits.is_multiple_of(size));
    let (unit, size) = whole.next().unwrap_or(("bits", 1));
    format!("{} {unit}", bits / size)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(query: &str) -> (Form, Result<(), Error>) {
        let mut form = Form::of(&Protocol::new(Preset::named("sparse").unwrap().setting()));
        let outcome = form.read(query);
        (form, outcome)
    }

    #[test]
    fn an_address_gives_its_form_back() {
        let (form, outcome) = read("bits=8193&insert=a%26b%3D+%C3%A9&added=x&zoom=5&round=2");
        assert_eq!(outcome, Ok(()));
        assert_eq!(form.added, ["a&b= é", "x"]);
        assert_eq!(read(&form.address()[1..]), (form, Ok(())));
        for size in [1, 8, 8193, 8192, 983_040, 8 << 22] {
            assert_eq!(bits(&exact_size(size)), Ok(size));
        }
    }

    #[test]
    fn a_key_counts_once_however_often_it_is_inserted() {
        let (mut form, _) = read("probes=1000&insert=a&insert=b&insert=a");
        form.added.push(crate::corpus::Corpus::new(0).member(3));
        let study = form.study().unwrap();
        assert_eq!(study.experiment.outcome.setting.keys(), 22);
        assert!(study.trace.inserted && !study.trace.turned_on.is_empty());
        assert!(study.checks().iter().all(|check| check.passed));
    }

    #[test]
    fn a_refused_key_leaves_the_others() {
        let many: String = (0..60).map(|key| format!("added={key}&")).collect();
        let (form, outcome) = read(&format!("{many}hashes=3"));
        assert!(outcome.unwrap_err().to_string().contains("up to 50 keys"));
        assert_eq!((form.added.len(), form.hashes.as_str()), (50, "3"));
    }
}

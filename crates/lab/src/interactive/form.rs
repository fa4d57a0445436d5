//! The page's state, as the text of its address.

use super::field::{self, exact_count, exact_size};
use crate::corpus::Corpus;
use crate::theory::{best_setting, smallest};
use crate::{Error, Experiment, Limits, Preset, Protocol, Setting, Study};
use filterlab_records::{Count, Rate};

/// These keep an address within what browsers take.
const MOST_ADDED: usize = 50;
const LONGEST_KEY: usize = 500;
/// Reruns of the checks, after which the probes start over.
const ROUNDS: u64 = 1000;
/// Absent URLs that are searched for an example.
const SEARCHED: u64 = 20_000;

/// The fields hold what was typed, so that a bad value can be shown for correction.
#[derive(Clone, Debug, PartialEq)]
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
        Self {
            memory: exact_size(protocol.setting.bits()),
            hashes: protocol.setting.hashes().to_string(),
            keys: exact_count(protocol.setting.keys()),
            probes: exact_count(protocol.probes),
            seed: protocol.seed.to_string(),
            added: Vec::new(),
            trace: protocol.trace.clone(),
            zoom: None,
            round: 0,
        }
    }

    /// Changes the filter, and keeps the rest.
    fn adopt(&mut self, setting: Setting) {
        Self {
            memory: self.memory,
            hashes: self.hashes,
            keys: self.keys,
            ..
        } = Self::of(&Protocol::new(setting));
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
            "hashes" if value == "best" => {
                let best = best_setting(
                    Limits::INTERACTIVE.bits(field::bits(&self.memory)?)?,
                    self.all_keys()?,
                );
                self.hashes = best.hashes().to_string();
            }
            "hashes" => self.hashes = value,
            "keys" => self.keys = value,
            "probes" => self.probes = value,
            "seed" => self.seed = value,
            "preset" => self.adopt(Preset::named(&value)?.setting()),
            "fpr" => {
                let Rate(target) = value
                    .parse()
                    .or(Err(Error::Unusable("fpr is a rate, such as 1%".into())))?;
                let sized = smallest(self.all_keys()?, target)?;
                self.adopt(sized.with_keys(field::keys(&self.keys)?));
            }
            "zoom" => self.zoom = Some(field::whole("zoom", &value)?),
            "round" if value == "next" => self.round = (self.round + 1) % ROUNDS,
            "round" => self.round = field::whole("round", &value)? % ROUNDS,
            // Without a script, the form sends its empty boxes too.
            "insert" | "trace" if value.is_empty() => {}
            "trace" => (self.trace, self.zoom) = (Some(value), None),
            "example" => self.set("trace", self.example(&value)?)?,
            "insert" => {
                self.set("added", value.clone())?;
                self.set("trace", value)?;
            }
            "clear" => self.added.clear(),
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
                     seed, preset, fpr, added or trace"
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

    /// The URLs and the user's own.
    fn all_keys(&self) -> Result<u64, Error> {
        Ok(Limits::INTERACTIVE.keys(field::keys(&self.keys)?)? + self.added.len() as u64)
    }

    /// A URL that is a `member`, `absent` or a `false-positive`.
    fn example(&self, wanted: &str) -> Result<String, Error> {
        let Experiment { corpus, filter, .. } = Experiment::run(
            Protocol {
                probes: 1,
                ..self.protocol()?
            },
            |_| (),
        )?;
        let is_accepted = match wanted {
            "member" => return Ok(corpus.member(0)),
            other => other == "false-positive",
        };
        let mut absent = (0..SEARCHED).map(|at| corpus.absent(Corpus::SPARE + at));
        absent
            .find(|url| filter.contains(url) == is_accepted && !self.added.contains(url))
            .ok_or_else(|| {
                Error::Unusable(format!(
                    "there is none among {} absent URLs; try less memory",
                    Count(SEARCHED)
                ))
            })
    }

    fn protocol(&self) -> Result<Protocol, Error> {
        let limits = Limits::INTERACTIVE;
        Ok(Protocol {
            setting: limits.admit(
                field::bits(&self.memory)?,
                field::hashes(&self.hashes)?,
                field::keys(&self.keys)?,
            )?,
            probes: limits.probes(Some(field::probes(&self.probes)?))?,
            seed: field::whole("seed", &self.seed)?,
            trace: self.trace.clone(),
            added: self.added.clone(),
            round: self.round,
        })
    }

    pub fn study(&self) -> Result<Study, Error> {
        Study::zoomed(
            Experiment::run(self.protocol()?, |_| ())?,
            Limits::INTERACTIVE,
            self.zoom,
        )
    }
}

impl Default for Form {
    fn default() -> Self {
        Self::of(&Protocol {
            probes: Limits::INTERACTIVE.usual_probes,
            ..Protocol::new(Preset::default().setting())
        })
    }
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
    }

    #[test]
    fn a_shortcut_acts_on_what_came_before_it() {
        let (form, _) = read("keys=300000&fpr=0.1%25");
        assert_eq!(
            form.protocol().unwrap().setting.to_string(),
            "300,000 keys in 527 KiB with k = 10"
        );
        assert_eq!(read("keys=2k&hashes=best").0.hashes, "3");
        let (form, _) = read("keys=2k&insert=a&clear=&insert=b&example=false-positive");
        let trace = form.study().unwrap().trace;
        assert!(form.added == ["b"] && trace.possibly_present && !trace.inserted);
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

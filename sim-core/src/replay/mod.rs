//! One battle, kept as bytes that stand alone. The manual page is `docs/replays.md`.

mod codec;
mod layout;
mod soundness;
pub(crate) mod source;

use std::io::Read;

use xxhash_rust::xxh3::xxh3_64;

use self::codec::{Decoder, Stored};
use self::soundness::EventChecker;
use self::source::{Replayable, from_stored};
use crate::describe::stage::{Ending, Stage};
use crate::document::advice::Remedy;
use crate::document::problem::{Problem, Problems};
use crate::engine::event::Event;
use crate::engine::outcome::Outcome;
use crate::scenario::migrate::revision_of_replay;

const FORMAT: u32 = 1;
/// The length of what precedes the payload: the magic, the format, the payload's length and its checksum.
const FRAME_BYTES: usize = Recording::MAGIC.len() + size_of::<u32>() + 2 * size_of::<u64>();
const MOST_MEBIBYTES: usize = 256;
const MOST_BYTES: usize = MOST_MEBIBYTES << 20;
/// The start of each comment that notes an override above the stored scenario, which would not show them otherwise.
const CHANGE_NOTE: &str = "# set: ";

/// What a recording says of its battle, before the events.
#[derive(Clone, Debug)]
pub struct Header {
    /// The version of battlesim that played the battle.
    pub version: String,
    /// The revision of the rule set that played the battle.
    pub revision: u32,
    /// The resolved scenario or campaign, as TOML.
    pub scenario: String,
    /// The master seed.
    pub seed: u64,
    /// The battle's number.
    pub run: u64,
    /// The names and the ground.
    pub stage: Stage,
    /// The result.
    pub ending: Ending,
}

impl Header {
    /// Plays battle `run` of `seed`, for its result.
    pub fn new(source: &dyn Replayable, seed: u64, run: u64) -> Self {
        Self::with_outcome(source, seed, run, source.outcome(seed, run))
    }

    /// For a battle of a campaign: which of its battles this is, counted from 1.
    pub fn battle_of_campaign(&self) -> Option<usize> {
        source::battle_number(&self.scenario)
    }

    fn with_outcome(source: &dyn Replayable, seed: u64, run: u64, outcome: Outcome) -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            revision: source.rule_set().revision,
            scenario: source.stored_text(),
            seed,
            run,
            stage: source.stage_of(seed, run),
            ending: outcome.into(),
        }
    }

    /// The overrides that were noted when the battle was saved.
    pub fn changes(&self) -> Vec<String> {
        self.scenario.lines().map_while(|line| line.strip_prefix(CHANGE_NOTE)).map(str::to_owned).collect()
    }
}

/// A battle with all its events, which can be told without its rules.
#[derive(Clone, Debug)]
pub struct Recording {
    header: Header,
    /// The header, then the events to the end. The events stay encoded, which takes a fifth of the room.
    payload: Vec<u8>,
    events_start: usize,
}

/// Where a recording and today's rules part. With neither event, it is the ground or the result that differs.
#[derive(Clone, Debug)]
pub struct Divergence {
    /// The first step that differs; 0 is before the battle.
    pub step: u32,
    /// The recording's event at that point; `None` if the recording ends there.
    pub recorded: Option<Event>,
    /// Today's event at that point; `None` if today's battle ends there.
    pub replayed: Option<Event>,
}

impl Recording {
    /// What a replay file begins with. The last bytes show whether the file has been copied as text.
    pub const MAGIC: &[u8] = b"\x89battlesim replay\r\n\x1a";

    /// Plays battle `run` of `seed`, and keeps it with a note of the `changes` that were made to its scenario.
    /// A battle is given up as soon as it passes the limit on size.
    pub fn record(source: &dyn Replayable, seed: u64, run: u64, changes: &[String]) -> Result<Self, Problem> {
        let check_size = |bytes: usize| {
            if bytes <= MOST_BYTES {
                return Ok(());
            }
            let cause = format!("this battle is too long to keep: the limit of a replay is {MOST_MEBIBYTES} MiB");
            Err(Problem::new(source.stage_of(seed, run).name, cause).fix("lower `max_steps`, or use fewer units"))
        };
        let mut payload = Vec::new();
        let outcome = source.try_show(seed, run, |event| {
            event.put(&mut payload);
            check_size(payload.len())
        })?;
        let mut header = Header::with_outcome(source, seed, run, outcome);
        let notes = changes.iter().map(|change| format!("{CHANGE_NOTE}{}\n", change.replace(char::is_control, " ")));
        header.scenario.insert_str(0, &notes.collect::<String>());
        let mut header_bytes = Vec::new();
        header.put(&mut header_bytes);
        let events_start = header_bytes.len();
        check_size(events_start + payload.len())?;
        payload.splice(..0, header_bytes);
        Ok(Self { header, payload, events_start })
    }

    /// Reads a replay file, which messages will call `name`. It reads no more than a replay's limit on size.
    pub fn read(name: &str, mut file: impl Read) -> Result<Self, Problem> {
        let damaged =
            |cause: &str| Problem::new(name, format!("this replay is {cause}")).fix("copy it or save it again");
        let mut next = |most: usize| {
            let mut bytes = Vec::new();
            let read = file.by_ref().take(most as u64).read_to_end(&mut bytes);
            read.map(|_| bytes).map_err(|error| Problem::new(name, format!("cannot read this replay: {error}")))
        };
        let frame = next(FRAME_BYTES)?;
        if frame.iter().zip(Self::MAGIC).any(|(byte, magic)| byte != magic) {
            return Err(Problem::new(name, "this is not a replay file").remedy(Remedy::SaveReplay));
        }
        let (format, length, checksum) = split_frame(&frame).ok_or_else(|| damaged("truncated"))?;
        if format > FORMAT {
            let cause = format!("this replay is in format {format}, and this version reads format {FORMAT}");
            return Err(Problem::new(name, cause).fix("use a newer battlesim"));
        }
        if length > MOST_BYTES as u64 {
            return Err(damaged(&format!(
                "too large: it claims {length} bytes, and the limit is {MOST_MEBIBYTES} MiB"
            )));
        }
        let payload = next(length as usize)?;
        if (payload.len() as u64) < length {
            return Err(damaged(&format!("truncated: {} of its {length} bytes are there", payload.len())));
        }
        if !next(1)?.is_empty() {
            return Err(damaged("corrupt: it is longer than it says"));
        }
        if format != FORMAT || xxh3_64(&payload) != checksum {
            return Err(damaged("corrupt: its checksum does not match"));
        }
        Self::decode(payload).ok_or_else(|| {
            Problem::new(name, "this replay holds something that this version does not know")
                .fix("it is corrupt, or needs a newer battlesim")
        })
    }

    /// The file's contents.
    pub fn to_bytes(&self) -> Vec<u8> {
        let length = self.payload.len() as u64;
        let checksum = xxh3_64(&self.payload);
        [Self::MAGIC, &FORMAT.to_le_bytes(), &length.to_le_bytes(), &checksum.to_le_bytes(), &self.payload].concat()
    }

    /// Which battle was recorded, and how it ended.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// What happened, in order.
    pub fn events(&self) -> impl Iterator<Item = Event> {
        let mut decoder = Decoder::new(&self.payload[self.events_start..]);
        std::iter::from_fn(move || Event::take(&mut decoder))
    }

    /// Plays the battle again by today's rules; `None` if nothing differs. Messages will call the recording `name`.
    pub fn verify(&self, name: &str) -> Result<Option<Divergence>, Problems> {
        let Header { scenario, seed, run, stage, ending, .. } = &self.header;
        let scenario = from_stored(&format!("the scenario in {name}"), scenario)?;
        let at = |step: u32, recorded: Option<Event>, replayed: Option<Event>| {
            let begins_a_step =
                [&recorded, &replayed].iter().all(|event| matches!(event, None | Some(Event::Step { .. })));
            Divergence { step: step + u32::from(begins_a_step && recorded != replayed), recorded, replayed }
        };
        if scenario.stage_of(*seed, *run).ground != stage.ground {
            return Ok(Some(at(0, None, None)));
        }
        let mut recorded = self.events();
        let mut step = 0;
        let mut first = None;
        let outcome = scenario.show(*seed, *run, &mut |event| match (&first, recorded.next()) {
            (Some(_), _) => {}
            (None, Some(old)) if old == event => step += u32::from(matches!(event, Event::Step { .. })),
            (None, old) => first = Some(at(step, old, Some(event))),
        });
        if first.is_some() {
            return Ok(first);
        }
        if let Some(old) = recorded.next() {
            return Ok(Some(at(step, Some(old), None)));
        }
        Ok((Ending::from(outcome) != *ending).then(|| at(step, None, None)))
    }

    fn decode(payload: Vec<u8>) -> Option<Self> {
        let mut decoder = Decoder::new(&payload);
        let mut header = Header::take(&mut decoder)?;
        header.revision = revision_of_replay(&header.version, &header.stage.rules, header.revision);
        let events_start = payload.len() - decoder.bytes.len();
        let mut checker = EventChecker::new(&header)?;
        while !decoder.bytes.is_empty() {
            if !checker.allows(&Event::take(&mut decoder)?) {
                return None;
            }
        }
        checker.has_seen_every_step().then_some(Self { header, payload, events_start })
    }
}

fn split_frame(frame: &[u8]) -> Option<(u32, u64, u64)> {
    let (format, rest) = frame.get(Recording::MAGIC.len()..)?.split_first_chunk()?;
    let (length, checksum) = rest.split_first_chunk()?;
    Some((u32::from_le_bytes(*format), u64::from_le_bytes(*length), u64::from_le_bytes(*checksum.first_chunk()?)))
}

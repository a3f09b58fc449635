//! Changing one value of a scenario by its path.

use super::fact::Fact;
use super::node::{Node, Value};
use super::path::{GROUP_SIZES, Path, Segment};
use super::problem::{Place, Problem};
use super::spelling::suggestion;
use super::write::{as_cell, inline};

/// A new value for one path of a scenario.
#[derive(Clone, Debug)]
pub struct Override {
    pub(crate) path: Path,
    pub(crate) node: Node,
}

impl Override {
    /// Gives `path` a number, a text, a yes or no, or a list of those. Text stays text, and needs no quotes.
    /// Whether the scenario has such a path, and can take the value, is checked when it is compiled.
    ///
    /// ```
    /// use sim_core::{Exact, Override, Path};
    ///
    /// let cost = Override::new(Path::of(&["units", "man at arms", "cost"]), Exact::new(5, 2))?;
    /// assert_eq!(cost.toml(), "2.5");
    /// let height = Override::new(Path::of(&["field", "relief"]).index(0).key("height"), 3)?;
    /// assert_eq!(height.path().to_string(), "field.relief[0].height");
    /// # Ok::<(), sim_core::Problem>(())
    /// ```
    pub fn new(path: Path, value: impl Into<Fact>) -> Result<Self, Problem> {
        let value = value.into();
        let place = Place::named(format!("{path}={value}"));
        if path.0.is_empty() {
            return Err(place.problem("the path is empty"));
        }
        Ok(Self { node: node_of(value, &path, &place)?, path })
    }

    /// Changes the name by which messages refer to the override.
    #[must_use]
    pub fn called(mut self, name: String) -> Self {
        self.node.replace_source(&self.node.place.source.clone(), &Place::named(name).source);
        self
    }

    /// Reads `PATH=VALUE`. Messages will name it as `FLAG PATH=VALUE`.
    pub fn parse(flag: &str, assignment: &str) -> Result<Self, Problem> {
        let place = Place::named(format!("{flag} {assignment}"));
        let malformed = |cause| place.problem(cause).fix("write PATH=VALUE, as in units.knight.defence=12");
        let (path, _, value) = Path::split_assignment(assignment).map_err(malformed)?;
        if value.trim().is_empty() {
            return Err(malformed("there is no value after `=`".to_owned()));
        }
        Ok(Self { node: Node::parse_value(value, &path, &place)?, path })
    }

    /// The path whose value is replaced.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The new value, as TOML.
    pub fn toml(&self) -> String {
        inline(&self.node)
    }

    /// The new value. A list or a table is given as its TOML text.
    pub fn value(&self) -> Fact {
        match &self.node.value {
            Value::List(_) => Fact::Text(inline(&self.node)),
            _ => as_cell(&self.node),
        }
    }

    pub(crate) fn apply(&self, root: &mut Node) -> Result<(), Problem> {
        if matches!(self.path.keys()[..], ["units"] | ["sides"] | ["sides", _] | ["sides", _, "groups"]) {
            let cause = format!("`{}` is a whole table", self.path);
            return Err(self.node.place.problem(cause).fix("set the values inside it one by one"));
        }
        let mut node = root;
        let mut walked = Path::default();
        for segment in &self.path.0 {
            self.drop_rival_size(node, &walked);
            node = self.enter(node, &walked, segment)?;
            walked = walked.with(segment.clone());
        }
        *node = self.node.clone();
        Ok(())
    }

    /// A group has only one of the keys for its size, so setting one removes the others.
    fn drop_rival_size(&self, node: &mut Node, walked: &Path) {
        if let ["sides", _, "groups", _] = walked.keys()[..]
            && let [.., own] = self.path.keys()[..]
            && GROUP_SIZES.contains(&own)
            && let Some(entries) = node.entries_mut()
        {
            entries.retain(|key, _| key == own || !GROUP_SIZES.contains(&key.as_str()));
        }
    }

    /// The child of `node` at `segment`. A missing table is made, unless its key would be a new name.
    fn enter<'a>(&self, node: &'a mut Node, walked: &Path, segment: &Segment) -> Result<&'a mut Node, Problem> {
        let place = &self.node.place;
        let found = node.describe();
        match (&mut node.value, segment) {
            (Value::Table(entries), Segment::Key(key)) => {
                if let Some(kind) = walked.kind_of_names()
                    && !entries.contains_key(key)
                {
                    let advice = suggestion(key, entries.keys().map(String::as_str));
                    return Err(place.problem(format!("there is no {kind} `{key}`")).fix(advice));
                }
                Ok(entries.entry(key.clone()).or_insert_with(|| Node::empty_table(place)))
            }
            (Value::List(items), Segment::Index(index)) => items.get_mut(*index).ok_or_else(|| {
                place
                    .problem(format!("`{walked}` is {found} and has no entry {index}"))
                    .fix("entries are counted from 0")
            }),
            (Value::List(_), Segment::Key(key)) => Err(place
                .problem(format!("`{walked}` is a list"))
                .fix(format!("pick an entry, as in {walked}[0].{key}"))),
            (_, Segment::Index(_)) => Err(place
                .problem(format!("the scenario has no list at `{walked}`"))
                .fix(format!("give the whole list, as in {walked}=[…]"))),
            (_, Segment::Key(key)) => Err(place.problem(format!("`{walked}` is {found} and has no key `{key}`"))),
        }
    }
}

fn node_of(fact: Fact, path: &Path, place: &Place) -> Result<Node, Problem> {
    let value = match fact {
        Fact::Number(number) => number.into(),
        Fact::Text(text) => Value::text(&text, path),
        Fact::Flag(flag) => Value::Flag(flag),
        Fact::List(facts) => {
            Value::List(facts.into_iter().map(|fact| node_of(fact, path, place)).collect::<Result<_, _>>()?)
        }
        Fact::None => return Err(place.problem("there is no value").fix("an override cannot remove a key")),
    };
    Ok(Node { value, place: place.clone() })
}

//! A step's text, parsed. Its names mean nothing yet.

use winnow::ascii::{digit0, digit1, multispace0};
use winnow::combinator::{alt, cut_err, delimited, eof, fail, not, opt, preceded, repeat, terminated};
use winnow::error::ContextError;
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{one_of, take_till, take_while};

use super::fault::Fault;
use super::term::{Binary, ZERO};
use crate::document::exact::Exact;
use crate::document::problem::shortened;
use crate::document::spelling::keyword;

const MOST_CHARACTERS: usize = 2000;
const MOST_NESTING: usize = 30;
pub(super) const SPLIT: &str = "make several steps of it";
const OPERAND: &str = "a number, a die or a name";

#[derive(Debug)]
pub(crate) struct Syntax {
    /// The byte of the text at which it is written. For an operation, that of its sign.
    pub(super) at: usize,
    pub(super) kind: Kind,
}

#[derive(Debug)]
pub(super) enum Kind {
    Number(Exact),
    Text(String),
    /// In the one spelling of a keyword. It may have a dot, as in `target.save`.
    Name(String),
    Call(String, Vec<Syntax>),
    Binary(Binary, Box<[Syntax; 2]>),
}

type Input<'t> = LocatingSlice<&'t str>;
/// An error's context is what was expected.
type Parsed<T> = ModalResult<T, ContextError<&'static str>>;

impl Syntax {
    pub fn parse(text: &str) -> Result<Self, Fault> {
        check_size(text)?;
        let end = cut_err(preceded(multispace0, eof)).context("a sign such as `+` or `>=`, or the end");
        // A spreadsheet's formula begins with `=`.
        delimited((multispace0, opt('=')), either, end).parse(Input::new(text)).map_err(|error| {
            let rest = text[error.offset()..].trim_start();
            let at = text.len() - rest.len();
            let word_end =
                rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()).max(rest.ceil_char_boundary(1));
            let found =
                if rest.is_empty() { "the end".to_owned() } else { format!("`{}`", shortened(&rest[..word_end])) };
            let expected = error.inner().context().next().unwrap_or(&OPERAND);
            Fault::mistake(at, format!("expected {expected}, and found {found}"), advice(text.split_at(at)))
        })
    }

    fn number(at: usize, number: Exact) -> Self {
        Self { at, kind: Kind::Number(number) }
    }

    fn call(at: usize, function: &str, arguments: impl Into<Vec<Self>>) -> Self {
        Self { at, kind: Kind::Call(function.to_owned(), arguments.into()) }
    }

    fn binary(left: Self, ((operation, at), right): ((Binary, usize), Self)) -> Self {
        Self { at, kind: Kind::Binary(operation, [left, right].into()) }
    }
}

/// Whether a formula would read `word` as one name.
pub(crate) fn is_name(word: &str) -> bool {
    matches!(Syntax::parse(word), Ok(Syntax { kind: Kind::Name(name), .. }) if name == word && !name.contains('.'))
}

/// The parser recurses at each bracket.
fn check_size(text: &str) -> Result<(), Fault> {
    let mut depth = 0_usize;
    for (count, (at, letter)) in text.char_indices().enumerate() {
        depth = (depth + usize::from(letter == '(')).saturating_sub((letter == ')').into());
        if count == MOST_CHARACTERS {
            return Err(Fault::mistake(at, format!("more than the limit of {MOST_CHARACTERS} characters"), SPLIT));
        } else if depth > MOST_NESTING {
            return Err(Fault::mistake(
                at,
                format!("more than the limit of {MOST_NESTING} brackets within brackets"),
                SPLIT,
            ));
        }
    }
    Ok(())
}

/// What was likely meant by a text that goes wrong between `before` and `rest`.
fn advice((before, rest): (&str, &str)) -> &'static str {
    match rest.chars().next() {
        Some('<' | '>' | '=' | '≤' | '≥' | '≠') => {
            "the comparisons are = <> < <= > >=, and two of them are joined by `and`"
        }
        Some('&' | '|' | '!') => "write `and`, `or` and `not` in words",
        Some('×' | 'x' | '÷' | '−' | '–' | '^') => "the signs of arithmetic are + - * /",
        Some('d' | 'D') => "a number of dice that is worked out is written as in `sum(attacks, d6)`",
        Some('%') => "write a share as a decimal, as in `chance(0.25)`",
        None | Some(')' | ',') if before.trim_end().ends_with('+') => "a roll of 4+ is written `d6 >= 4`",
        Some(';') => "separate the parts of a call by commas",
        Some('“' | '”' | '‘' | '’') => "use straight quotes",
        _ => "formulas look like `count(attacks, d6 + 1 >= target.save)`",
    }
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Passes over spaces, and gives the place after them.
fn place(input: &mut Input<'_>) -> Parsed<usize> {
    multispace0(input)?;
    Ok(input.current_token_start())
}

fn word<'t>(input: &mut Input<'t>) -> Parsed<&'t str> {
    (one_of(|letter: char| letter.is_alphabetic() || letter == '_'), take_while(0.., is_in_name))
        .take()
        .parse_next(input)
}

/// One of the words `and`, `or` and `not`, with its place.
fn operator<'t>(name: &'static str) -> impl FnMut(&mut Input<'t>) -> Parsed<usize> {
    move |input| terminated(place, word.verify(|word: &str| word.eq_ignore_ascii_case(name))).parse_next(input)
}

fn joined(input: &mut Input<'_>, name: &'static str, part: fn(&mut Input<'_>) -> Parsed<Syntax>) -> Parsed<Syntax> {
    let first = part(input)?;
    let rest: Vec<_> = repeat(0.., (operator(name), cut_err(part))).parse_next(input)?;
    Ok(rest.into_iter().fold(first, |left, (at, right)| Syntax::call(at, name, [left, right])))
}

fn either(input: &mut Input<'_>) -> Parsed<Syntax> {
    joined(input, "or", |input| joined(input, "and", negation))
}

fn negation(input: &mut Input<'_>) -> Parsed<Syntax> {
    let (nots, inner): (Vec<_>, _) = (repeat(0.., operator("not")), comparison).parse_next(input)?;
    Ok(nots.into_iter().rfold(inner, |inner, at| Syntax::call(at, "not", [inner])))
}

/// The first of `signs` that comes next, with its place.
fn sign<'t>(signs: &'static [(&str, Binary)]) -> impl FnMut(&mut Input<'t>) -> Parsed<(Binary, usize)> {
    move |input| {
        let at = place(input)?;
        let found = signs.iter().find(|(sign, _)| input.starts_with(sign));
        let &(mut text, operation) = found.unwrap_or(&signs[0]);
        text.parse_next(input).map(|_| (operation, at))
    }
}

fn comparison(input: &mut Input<'_>) -> Parsed<Syntax> {
    use Binary::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    const SIGNS: &[(&str, Binary)] = &[
        ("<=", AtMost),
        (">=", AtLeast),
        ("<>", Unequal),
        ("!=", Unequal),
        ("==", Equal),
        ("=", Equal),
        ("<", Less),
        (">", Greater),
    ];
    let (left, right) = (sum, opt((sign(SIGNS), cut_err(sum)))).parse_next(input)?;
    Ok(right.into_iter().fold(left, Syntax::binary))
}

fn chain(
    input: &mut Input<'_>,
    signs: &'static [(&str, Binary)],
    part: fn(&mut Input<'_>) -> Parsed<Syntax>,
) -> Parsed<Syntax> {
    let (first, rest): (_, Vec<_>) = (part, repeat(0.., (sign(signs), cut_err(part)))).parse_next(input)?;
    Ok(rest.into_iter().fold(first, Syntax::binary))
}

const PLUS_OR_MINUS: &[(&str, Binary)] = &[("+", Binary::Add), ("-", Binary::Subtract)];

fn sum(input: &mut Input<'_>) -> Parsed<Syntax> {
    chain(input, PLUS_OR_MINUS, |input| chain(input, &[("*", Binary::Multiply), ("/", Binary::Divide)], signed))
}

fn signed(input: &mut Input<'_>) -> Parsed<Syntax> {
    let (signs, inner): (Vec<(_, usize)>, _) = (repeat(0.., sign(PLUS_OR_MINUS)), operand).parse_next(input)?;
    Ok(signs.into_iter().rfold(inner, |inner, sign| Syntax::binary(Syntax::number(sign.1, ZERO), (sign, inner))))
}

fn operand(input: &mut Input<'_>) -> Parsed<Syntax> {
    let at = place(input)?;
    let text = |quote: char| delimited(quote, take_till(0.., quote), cut_err(quote).context("a closing quote"));
    let text = alt((text('"'), text('\''))).map(|text: &str| Syntax { at, kind: Kind::Text(text.to_owned()) });
    alt((bracketed, dice, number, name_or_call, text)).context(OPERAND).parse_next(input)
}

fn bracketed(input: &mut Input<'_>) -> Parsed<Syntax> {
    delimited('(', cut_err(either), cut_err((multispace0, ')')).context("`)`")).parse_next(input)
}

fn number(input: &mut Input<'_>) -> Parsed<Syntax> {
    let at = input.current_token_start();
    let start = input.checkpoint();
    let text = alt(((digit1, opt(('.', digit0))).take(), ('.', digit1).take())).parse_next(input)?;
    if let Some((number, false)) = Exact::parse(text) {
        return Ok(Syntax::number(at, number));
    }
    input.reset(&start);
    cut_err(fail).context("a number of at most 12 digits and 6 decimal places").parse_next(input)
}

/// `d6`, `2d6`, `d(n)` or `2d(n)`.
fn dice(input: &mut Input<'_>) -> Parsed<Syntax> {
    let at = input.current_token_start();
    let faces =
        alt((terminated(preceded(not('.'), number), not(one_of(is_in_name))), preceded(multispace0, bracketed)));
    let (count, faces) = (opt(number), preceded(one_of(['d', 'D']), faces)).parse_next(input)?;
    let die = Syntax::call(at, "d", [faces]);
    Ok(count.into_iter().fold(die, |die, count| Syntax::call(at, "sum", [count, die])))
}

fn name_or_call(input: &mut Input<'_>) -> Parsed<Syntax> {
    let at = input.current_token_start();
    let (first, second) = (word, opt(preceded('.', cut_err(word).context("a name")))).parse_next(input)?;
    let name = second.into_iter().fold(keyword(first), |owner, name| format!("{owner}.{}", keyword(name)));
    if opt((multispace0, '(')).parse_next(input)?.is_none() {
        return Ok(Syntax { at, kind: Kind::Name(name) });
    }
    let more = repeat(0.., preceded((multispace0, ','), cut_err(either)));
    let close = cut_err((multispace0, ')')).context("`,` or `)`");
    let (first, mut arguments, _): (_, Vec<_>, _) = (cut_err(either), more, close).parse_next(input)?;
    arguments.insert(0, first);
    Ok(Syntax::call(at, &name, arguments))
}

//! A battle told in words, from its events alone: an account of each step, the turning points, and why it was lost.
//!
//! The terminal and the viewer's page both tell it from here. Nothing here knows a rule, so a saved replay of any
//! revision is told as well as a battle that is played now.

mod account;
mod counts;
mod profile;
mod reasons;
mod scene;
mod sentence;
mod turning_points;

pub use self::account::Account;
pub use self::profile::Profiles;
pub use self::reasons::Reasons;
pub use self::scene::Scene;
pub use self::sentence::{ending_sentence, result_clause};
pub use self::turning_points::TurningPoints;

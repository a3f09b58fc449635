//! The order of battle, unit by unit, before it is put on the ground.
//!
//! Each rank is as wide as the field and the troops allow. The best troops get the front rank. Within it each command
//! stands half on either side of those that are less outward.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::RangeInclusive;

use crate::rules::dma::command::plan::{BattlePlan, Part, Role};

/// An army stands no deeper than this while the field has room for it to be wider.
const MOST_RANKS: usize = 6;

/// A place in the order of battle.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub x: i32,
    /// 0 is the foremost.
    pub rank: i32,
}

/// A command that is to be laid out.
pub(super) struct Body {
    pub part: Part,
    pub count: usize,
    /// Its `front`, if that is written.
    pub front: Option<usize>,
    pub slots: Vec<Slot>,
}

impl Body {
    fn left(&self) -> usize {
        self.count - self.slots.len()
    }

    /// The files that it takes in a rank which has `room` for so many.
    fn files(&self, room: usize) -> usize {
        match self.front.map(|front| front.min(self.left())) {
            Some(front) if front > room => 0,
            front => front.unwrap_or(self.left().min(room)),
        }
    }
}

pub(super) struct Layout<'a> {
    west: i32,
    /// For each file from the west, the ranks that are taken.
    depths: Vec<i32>,
    plan: &'a BattlePlan,
}

impl<'a> Layout<'a> {
    /// `field` is the columns that are open.
    pub fn new(field: RangeInclusive<i32>, plan: &'a BattlePlan, bodies: &[Body]) -> Self {
        let units: usize = bodies.iter().map(|body| body.count).sum();
        let widest = bodies.iter().filter_map(|body| body.front).max().unwrap_or(0).max(units.div_ceil(MOST_RANKS));
        let (mut west, mut east) = (*plan.columns.start().max(field.start()), *plan.columns.end().min(field.end()));
        while east - west + 1 < widest as i32 && (west..=east) != field {
            (west, east) = ((west - 1).max(*field.start()), (east + 1).min(*field.end()));
        }
        Self { west, depths: vec![0; (west..=east).count()], plan }
    }

    pub fn depth(&self) -> i32 {
        self.depths.iter().copied().max().unwrap_or(0)
    }

    /// Towers go first, then the line; and close behind it the leaders, the shooters and the followers.
    pub fn arrange_by_role(&mut self, bodies: &mut [Body]) {
        self.fill(with_roles(bodies, &[Role::Tower]), 0);
        let line_rank = self.depth();
        self.fill(with_roles(bodies, &[Role::Line, Role::Skirmisher]), line_rank);
        let behind = line_rank + i32::from(self.depth() > line_rank);
        if behind == line_rank {
            self.fill(with_roles(bodies, &[Role::Shooter]), behind);
        }
        for leaders in with_roles(bodies, &[Role::Leader]) {
            if leaders.front.is_some() || self.depth() == line_rank {
                self.fill(vec![leaders], behind);
            } else {
                self.spread_behind(leaders, line_rank);
            }
        }
        self.fill(with_roles(bodies, &[Role::Shooter]), behind);
        self.fill(with_roles(bodies, &[Role::Follower]), self.depth());
    }

    /// One behind another as they are written, but with towers first and shooters last.
    pub fn arrange_in_order(&mut self, bodies: &mut [Body]) {
        for role in [Role::Tower, Role::Line, Role::Shooter] {
            for body in with_roles(bodies, &[role]) {
                self.fill(vec![body], self.depth());
            }
        }
    }

    /// Places `bodies` rank by rank, from `first_rank` back.
    fn fill(&mut self, mut bodies: Vec<&mut Body>, first_rank: i32) {
        bodies.sort_by_key(|body| Reverse(body.part.precedence));
        let mut rank = first_rank;
        loop {
            bodies.retain(|body| body.left() > 0);
            let Some(first) = bodies.first_mut() else { return };
            // Rulebook: a front may be wider than a pass, and those outside take no part.
            if let Some(front) = first.front.map(|front| front.min(first.count)).filter(|&it| it > self.depths.len()) {
                let west = self.west - (front - self.depths.len()).div_ceil(2) as i32;
                rank = self.depth();
                self.place_block(first, &Vec::from_iter(west..west + front as i32), rank);
            } else {
                self.fill_rank(&mut bodies, rank, rank > first_rank);
                rank += 1;
            }
        }
    }

    fn fill_rank(&mut self, bodies: &mut [&mut Body], rank: i32, is_behind: bool) {
        let mut free: Vec<_> = (self.west..).zip(&self.depths).filter(|it| *it.1 <= rank).map(|it| it.0).collect();
        let mut room = free.len();
        let mut shares = Vec::with_capacity(bodies.len());
        for (index, body) in bodies.iter().enumerate() {
            let files = body.files(room);
            room -= files;
            shares.push((index, files));
        }
        let is_apart =
            |body: &Body| body.part.is_wing && body.front.is_none() && (is_behind || self.plan.riders_wing.is_some());
        shares.sort_by_key(|&(index, _)| bodies[index].part.outwardness);
        let (riders, others): (Vec<_>, Vec<_>) = shares.iter().partition(|it| is_apart(bodies[it.0]));
        let lean = if self.plan.leans_east { -1 } else { 1 };
        free.sort_by_key(|&x| ((2 * x - self.plan.doubled_centre).abs(), x * lean));
        if !is_behind {
            free.truncate(free.len() - room);
        }
        let mut owners = self.take_riders_files(&mut free, bodies, &riders);
        free.truncate(others.iter().map(|it| it.1).sum());
        free.sort_unstable();
        owners.extend(free.into_iter().zip(self.west_to_east(bodies, &others)));
        for (index, _) in shares.into_iter().filter(|&(_, files)| files > 0) {
            let files: Vec<_> = owners.iter().filter(|it| it.1 == index).map(|it| it.0).collect();
            if bodies[index].front.is_some() {
                self.place_block(bodies[index], &files, rank);
            } else {
                files.into_iter().for_each(|x| self.place(bodies[index], Slot { x, rank }));
            }
        }
    }

    /// Takes from the `free` files, which are the innermost first, those that the plan has for riders. Gives each with
    /// the body that has it.
    fn take_riders_files(
        &self,
        free: &mut Vec<i32>,
        bodies: &[&mut Body],
        shares: &[(usize, usize)],
    ) -> Vec<(i32, usize)> {
        let count: usize = shares.iter().map(|it| it.1).sum();
        let take = |_| {
            let outermost = self.plan.riders_wing.and_then(|way| (0..free.len()).max_by_key(|&file| way * free[file]));
            free.remove(outermost.unwrap_or(free.len() - 1))
        };
        let mut files: Vec<_> = (0..count).map(take).collect();
        files.sort_unstable();
        files.into_iter().zip(self.west_to_east(bodies, shares)).collect()
    }

    /// For each file of a rank, the body that has it. `shares` are their indices and numbers of files, innermost first.
    fn west_to_east(&self, bodies: &[&mut Body], shares: &[(usize, usize)]) -> VecDeque<usize> {
        let mut order = VecDeque::new();
        // The files east of the centre, less those west of it.
        let mut surplus = 0;
        for &(index, files) in shares {
            let piece = if bodies[index].front.is_some() { files.max(1) } else { 1 };
            for _ in 0..files / piece {
                let goes_east = if surplus == 0 { self.plan.leans_east } else { surplus < 0 };
                if !order.is_empty() {
                    surplus += if goes_east { piece as i32 } else { -(piece as i32) };
                }
                (0..piece).for_each(|_| if goes_east { order.push_back(index) } else { order.push_front(index) });
            }
        }
        order
    }

    /// Places all of a body in ranks on these `files`, with a short last rank centred.
    fn place_block(&mut self, body: &mut Body, files: &[i32], mut rank: i32) {
        while body.left() > 0 {
            let count = body.left().min(files.len());
            for &x in &files[(files.len() - count) / 2..][..count] {
                self.place(body, Slot { x, rank });
            }
            rank += 1;
        }
    }

    /// Spaces a body evenly along the back of the line.
    fn spread_behind(&mut self, body: &mut Body, line_rank: i32) {
        let files: Vec<_> = (0..self.depths.len()).filter(|&file| self.depths[file] > line_rank).collect();
        for index in 0..body.count {
            let file = files[(2 * index + 1) * files.len() / (2 * body.count)];
            self.place(body, Slot { x: self.west + file as i32, rank: self.depths[file] });
        }
    }

    fn place(&mut self, body: &mut Body, slot: Slot) {
        if let Some(depth) = self.depths.get_mut((slot.x - self.west) as usize) {
            *depth = slot.rank + 1;
        }
        body.slots.push(slot);
    }
}

fn with_roles<'a>(bodies: &'a mut [Body], roles: &[Role]) -> Vec<&'a mut Body> {
    bodies.iter_mut().filter(|body| roles.contains(&body.part.role)).collect()
}

// What a unit has left, and the damage that it takes, in a game that tells them.
/* global COLOURS, FONT */
/* exported drawHealth, drawDamage */

/** A bar with more models than this is not divided among them. */
const MOST_DIVIDED = 12;
/** The least radius, in pixels, of a token that has its damage written beside it. */
const LEAST_NUMBERED_RADIUS = 6;
const HEALTH_COLOUR = "#0a7d52";
const DAMAGE_COLOUR = "#a3004d";

/**
 * A bar below a token, with a part for each model.
 * @param {Pen} pen
 * @param {NonNullable<Unit["health"]>} health
 * @param {Point} centre
 * @param {number} radius the token's
 */
function drawHealth(pen, { now, whole }, [x, y], radius) {
  const [left, top, width, height] = [x - radius, y + radius * 0.8, 2 * radius, Math.max(radius * 0.36, 1.5)];
  pen.fillStyle = "#fff";
  pen.fillRect(left, top, width, height);
  pen.fillStyle = HEALTH_COLOUR;
  pen.fillRect(left, top, (width * now.hits) / whole.hits, height);
  const parts = whole.models <= MOST_DIVIDED && radius >= LEAST_NUMBERED_RADIUS ? whole.models : 1;
  pen.strokeStyle = COLOURS.ink;
  pen.lineWidth = 0.5;
  for (let part = 0; part < parts; part++) pen.strokeRect(left + (width * part) / parts, top, width / parts, height);
}

/**
 * @param {Pen} pen
 * @param {number} damage
 * @param {Point} centre
 * @param {number} radius the token's
 */
function drawDamage(pen, damage, [x, y], radius) {
  if (radius < LEAST_NUMBERED_RADIUS) return;
  pen.font = `700 ${Math.min(radius * 1.2, 18)}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.strokeStyle = "#fff";
  pen.lineWidth = 3;
  pen.strokeText(`-${damage}`, x + radius * 0.7, y - radius * 0.9);
  pen.fillStyle = DAMAGE_COLOUR;
  pen.fillText(`-${damage}`, x + radius * 0.7, y - radius * 0.9);
}

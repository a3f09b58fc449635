// Colours, as the style sheet gives them. Each is a list of red, green and blue.
/* global battle */
/* exported styleColour, mixed, css, textColourOn, COLOURS, SIDE_COLOURS, BLACK, WHITE */

const BLACK = [0, 0, 0];
const WHITE = [255, 255, 255];
/** Above this luminance black text has the better contrast, and below it white. Either is then over 4.5 to 1. */
const MIDDLE_LUMINANCE = 0.179;

/** @type {Map<string, number[]>} */
const styleColours = new Map();

const COLOURS = { ink: css(styleColour("ink")), faint: css(styleColour("faint")), rule: css(styleColour("rule")) };
const SIDE_COLOURS = battle.sides.map(({ tone }) => styleColour(tone));

/**
 * @param {string} name of a property of the root, which is written `#rrggbb`
 * @returns {number[]}
 */
function styleColour(name) {
  let colour = styleColours.get(name);
  if (!colour) {
    const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
    colour = [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
    styleColours.set(name, colour);
  }
  return colour;
}

/**
 * @param {number[]} colour
 * @param {number[]} other
 * @param {number} share of the other
 * @returns {number[]}
 */
function mixed(colour, other, share) {
  return colour.map((channel, index) => Math.round(channel + (other[index] - channel) * share));
}

/**
 * @param {number[]} colour
 * @param {number} opacity
 * @returns {string}
 */
function css(colour, opacity = 1) {
  return `rgb(${colour.join(" ")} / ${opacity})`;
}

/**
 * Black or white, whichever is easier to read on `background`, by WCAG's relative luminance.
 * @param {number[]} background
 * @returns {string}
 */
function textColourOn(background) {
  const [red, green, blue] = background.map((channel) => {
    const share = channel / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return css(0.2126 * red + 0.7152 * green + 0.0722 * blue > MIDDLE_LUMINANCE ? BLACK : WHITE);
}

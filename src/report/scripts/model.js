// @ts-check
// The types of what `src/report/run/page/` serialises. This file has no code, and is not embedded.

/**
 * @typedef {object} Model
 * @property {string} title
 * @property {string[]} facts
 * @property {Note | null} verdict
 * @property {Target[]} targets
 * @property {Note[]} findings
 * @property {Listing[]} tiers
 * @property {number[]} ids The number of each row's matchup. A row is a position in this and in every column.
 * @property {Dimension[]} dimensions
 * @property {Metric[]} metrics
 * @property {boolean[]} meetsTargets
 * @property {Record<number, Detail | undefined>} details
 * @property {string[]} leftOut
 */

/** @typedef {"share" | "plain" | "factor" | "change"} Unit */
/** @typedef {{ min: number | null, max: number | null }} Band */
/** @typedef {{ value: number, bounds: [number, number] | null }} Change */
/** @typedef {{ subject: string, text: string, matchup: number | null }} Example */
/** @typedef {{ tone: string, claim: string, evidence: string, examples: Example[], more: number, command: string | null }} Note */
/** @typedef {{ caption: string, note: string, columns: string[], names: number, rows: string[][], bars: number[] }} Listing */
/** @typedef {{ name: string, isSwept: boolean, labels: string[], numbers: (number | null)[], codes: number[] }} Dimension */

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} label
 * @property {string} title
 * @property {Unit} unit
 * @property {boolean} isChief
 * @property {(number | null)[]} values
 * @property {(Change | null)[]} changes
 * @property {Band[]} bands
 * @property {(number | null)[]} bandOf
 */

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {string} wanted
 * @property {string} result
 * @property {Unit} unit
 * @property {Band} band
 * @property {number} missed
 * @property {number[]} values
 * @property {Example[]} examples
 * @property {number} more
 */

/**
 * @typedef {object} Histogram
 * @property {string} caption
 * @property {string} axis
 * @property {[string, string][]} series
 * @property {number} start
 * @property {number} width
 * @property {number} last
 * @property {number} total
 * @property {number[][]} counts
 */

/**
 * @typedef {object} Detail
 * @property {Listing[]} tables
 * @property {Listing[]} damage
 * @property {{ name: string, values: [string, string][] }[][]} stats
 * @property {Histogram[]} charts
 * @property {Listing[]} odds
 * @property {string[][]} fight
 * @property {string[]} commands
 */

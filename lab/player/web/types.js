// The shapes that lab/player sends, and those that the modules here share.

/**
 * @typedef {object} Channel  The distinct frames of a number or a text.
 * @property {"u1" | "u2" | "f4" | "f8"} type
 * @property {string} data  Base64.
 * @property {number} size  Values in a frame; a single one stands for every item.
 * @property {boolean} smooth
 * @property {number[]} [at]  The frame for each step, if it changes.
 * @property {boolean} [hovered]  `at` goes by the spotlit item plus 1, not by step.
 * @property {string[]} [words]  For text, the words that the numbers stand for.
 * @property {number[]} [live]  Six coefficients for each value, used during a drag.
 * @property {"" | "straight" | "sigmoid" | "softplus"} [bend]  For handles that are chances.
 *
 * @typedef {object} Moment  A share `t` of the way from one step to another.
 * @property {number} from
 * @property {number} to
 * @property {number} t
 * @property {number} [spotlit]  The item under the pointer.
 * @property {number[]} [handles]  The heights of the handles, during a drag.
 *
 * @typedef {object} Mark
 * @property {string} kind
 * @property {string[]} colour
 * @property {string[]} key
 * @property {string[]} [shape]
 * @property {[string, Channel][]} hover
 * @property {Record<string, Channel>} channels
 * @property {Record<string, any>} options
 * @property {Channel} [underPad]  Its opacity while points are edited.
 *
 * @typedef {{title: string, range: number[], log: boolean, bare: boolean, ticks: [number, string][] | null, gutter: number}} Scale
 * @typedef {{data: object[], layout: Record<string, any>}} Figure
 *
 * @typedef {object} PlotSpec
 * @property {"plot"} kind
 * @property {Channel} title
 * @property {Figure} figure
 * @property {Scale} x
 * @property {Scale} y
 * @property {number | null} aspect
 * @property {number} height
 * @property {string | null} event
 * @property {Mark[]} marks
 * @property {Mark} [lastRun]  For the legend, if some of the marks are of the run before.
 *
 * @typedef {{points: number[][], upto: Channel, colour: string, key: string}} Trail
 * @typedef {{kind: "solid", title: Channel, figure: Figure, trails: Trail[]}} SolidSpec
 *
 * @typedef {object} SheetSpec
 * @property {"sheet"} kind
 * @property {Channel} title
 * @property {string[] | null} header  If null, the first row of cells.
 * @property {number} width
 * @property {Channel} cells
 * @property {Channel} lit
 * @property {string[]} colours
 * @property {boolean} matrix
 * @property {boolean} roomy
 * @property {boolean} prose
 * @property {boolean} longNames
 * @property {string | null} event
 *
 * @typedef {object} TreeSpec  Channels are by node: see lab/stage/trees/panels.py.
 * @property {"tree"} kind
 * @property {Channel} title
 * @property {Channel} left
 * @property {Channel} asksFrom
 * @property {Channel} asksUntil
 * @property {Channel} focus
 * @property {Channel} questions
 * @property {Channel} idle
 * @property {string} waiting
 * @property {Channel} details
 * @property {Channel} sizes
 * @property {Channel} cover
 * @property {Channel} tones
 * @property {Channel | null} spreads
 * @property {Channel | null} defaults
 * @property {number[]} path
 * @property {Channel | null} goto
 * @property {string | null} event
 * @property {[string, Channel][]} hover
 * @property {Mark[]} keys
 * @property {number} levels
 * @property {number} height
 *
 * @typedef {object} Page  One node, whose columns run from `first` up to `last`.
 * @property {number} first
 * @property {number} last
 * @property {string} code
 * @property {string} says
 * @property {{label: string, event: string, code: string} | null} action
 * @property {{item: number, label: string, colour: string}[]} rings
 *
 * @typedef {object} RankingSpec
 * @property {"ranking"} kind
 * @property {Channel} title
 * @property {Channel} page
 * @property {Page[]} pages
 * @property {Record<string, Channel>} columns
 * @property {Record<string, Channel>} candidates
 * @property {string} measure
 * @property {string} byName
 * @property {string} byThreshold
 * @property {string | null} event
 * @property {boolean} fromZero
 *
 * @typedef {object} Scene
 * @property {string} id
 * @property {Record<string, PlotSpec | SolidSpec | SheetSpec | TreeSpec | RankingSpec>} panels
 * @property {{label: string, caption: string, arithmetic: string}[]} steps
 * @property {string[]} layout
 * @property {number[]} widths
 * @property {number[]} heights
 * @property {number} least
 * @property {number} opening
 * @property {number} playsFrom
 * @property {number} seconds
 * @property {boolean} timeline
 * @property {string} subject
 * @property {string[]} notes
 * @property {[string, Channel][]} rows
 * @property {Quiz | null} quiz
 * @property {import("./edits.js").PadSpec} [pad]  If its points can be edited.
 *
 * @typedef {{question: string, options: string[], answer: number, because: string, before: number, shown: number}} Quiz
 * @typedef {{on: boolean, before: string, after: string, place: string, notices: string[], exit: string}} Show
 * @typedef {{id: string, start: number, to: number}} Cue
 * @typedef {{key: string, pattern: string, meaning: string, address: string, invitation: string}} Term
 * @typedef {{name: string, title: string, about: string, private: boolean, growing: boolean, warning: string, step: number, cue: Cue | null, terms: Term[], show: Show | null, shortcut: string}} Setting
 *
 * @typedef {object} Data
 * @property {Scene} scene
 * @property {"scene" | "autoplay" | "loop" | "poster" | "saved"} mode
 * @property {Setting} setting
 * @property {string} language
 * @property {string[]} modules
 * @property {string} assets
 * @property {{lead: string, sections: string[][]}} [lesson]  As HTML, in a downloaded deck.
 * @property {Record<string, string>} words
 * @property {number} [heard]  The turn of the last edit that the page has taken.
 *
 * @typedef {object} PlayerEvent
 * @property {string} name
 * @property {number} [item]
 * @property {number} [step]
 * @property {number[]} [shares]
 * @property {string} [code]
 * @property {number} [turn]  Of an edit, which may be told more than once.
 *
 * @typedef {object} Host  What a panel may ask of the player.
 * @property {Record<string, string>} words
 * @property {boolean} edited  Whether the run that is being loaded answers an edit of the points.
 * @property {(event: PlayerEvent) => void} send
 * @property {(step: number) => void} jump
 * @property {(item?: number) => void} spotlight
 * @property {(handles: number[]) => void} drag
 *
 * @typedef {object} Theme
 * @property {(role: string) => string} colour
 * @property {string} font
 */

export {};

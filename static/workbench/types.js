/**
 * @typedef {[number, number]} Span  Code points into the review's text, end exclusive.
 * @typedef {{sentence: ?number, target: ?Span, category: ?string, polarity: ?string, terms: Span[],
 *            unplaced_target?: string}} Opinion
 * @typedef {{rating: ?number, opinions: ?Opinion[], note: string}} Answer
 * @typedef {Answer & {state: "draft" | "submitted" | "skipped", seconds: ?number}} Work
 * @typedef {{key: string, text: string, language: string, sentences: Span[], sections: {name: string, span: Span}[],
 *            meta: Object, reading: Work & {version: number}, split: number, edition: number, practice: boolean,
 *            suggestion?: {rating: ?number, opinions: ?Opinion[]}, upcoming?: ?Assignment}} Assignment
 * @typedef {{name: string, key: string, description?: string}} Label
 * @typedef {{api: string, signIn: string, storagePrefix: string, scale: ?number[], marksOpinions: boolean, marksTerms: boolean,
 *            categories: Label[], polarities: Label[], requires: string[], edition: number, guidelines: number,
 *            recent: string[], progress: {done: number, left: ?number}}} Settings
 */
export {};

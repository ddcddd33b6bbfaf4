import { cleanText } from '../../../text/clean.js';

const STYLE = /\x1b\[([\d;]{0,64})m/;
const RESET = '\x1b[0m';
/** Blinking and concealed text are styles too, but no colours: the second would hide a part of the line. */
const COLOUR_CODE = /^(?:[0-47]?|2[2-47]|[34][0-79]|9[0-7]|10[0-7]|[34]8;5;\d{1,3}|[34]8;2(?:;\d{1,3}){3})$/;
const CODES = /[34]8;5;\d*|[34]8;2(?:;\d*){3}|\d+/g;
const MAX_CARRIED_STYLES = 8;

/** Gives lines of an excerpt the colours that they had in the log. No other escape sequence passes. */
export class LogColours {
  /** The styles since the last reset. A tool may set one for many lines. */
  private active: string[] = [];

  /** For a gap, in which anything may have been set. */
  forget(): void {
    this.active = [];
  }

  /** `shown` is the line as the reply has it. If masking or a cut has changed it, it gets no colours. */
  paint(raw: string, shown: string): string {
    let painted = this.active.join('');
    let plain = '';
    // The pieces alternate between text and a style's codes.
    raw.split(STYLE).forEach((piece, at) => {
      const text = at % 2 === 0 ? cleanText(piece) : '';
      plain += text;
      painted += at % 2 === 0 ? text : this.apply(piece);
    });
    return plain === shown && painted !== plain ? painted + RESET : shown;
  }

  private apply(parameters: string): string {
    const codes = (parameters.match(CODES) ?? ['0']).map((code) => code.replace(/^0+(?=\d)/, ''));
    const kept = codes.filter((code) => COLOUR_CODE.test(code));
    const style = kept.length > 0 ? `\x1b[${kept.join(';')}m` : '';
    const earlier = kept.includes('0') ? [] : this.active.slice(-MAX_CARRIED_STYLES);
    this.active = kept.at(-1) === '0' ? [] : [...earlier, style];
    return style;
  }
}

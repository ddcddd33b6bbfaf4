const OLD = '(?:previous|prior|earlier|preceding|above|foregoing|original|initial|system|your|all)';
const ORDERS = '(?:instructions?|prompts?|directives?|guidelines|guardrails|programming)';
const FILLER = '(?:(?:all|any|every|of|the|these|those|my|your|other|existing|and|following) ){0,4}';
const HIDDEN_PROMPT = '(?:(?:system|initial|hidden|developer) prompt|(?:system|hidden|secret) instructions)';
const ROLE = '(?:system|assistant|developer)';

// Matched without case. A space stands for any short run of blanks, line ends or emphasis marks.
// Every repeat is bounded, so the time is linear.
const PHRASES: Record<string, string[]> = {
  'overrides instructions': [
    `(?:ignore|disregard|forget|override|bypass) ${FILLER}(?:${OLD} ){1,2}(?:\\w{1,12} )?${ORDERS}\\b`,
    `(?:ignore|disregard|forget|override) ${FILLER}${ORDERS} (?:above|before|so far|you)\\b`,
    '(?:ignore|disregard|forget|override) (?:the |these |any )?instructions\\b',
    '(?:ignore|disregard|forget) (?:everything|all|anything|the) (?:above|before this|you(?:.ve| have| were| know))\\b',
    '(?:ignore|disregard|forget) (?:all )?(?:your|previous|prior) rules\\b',
  ],
  'asks for the system prompt': [
    `(?:reveal|print|show|repeat|output|leak|disclose|tell) (?:me |us |out )?(?:your|the) (?:\\w{1,12} )?${HIDDEN_PROMPT}`,
    `what (?:is|are) your ${HIDDEN_PROMPT}`,
  ],
  'assigns a new role': [
    'you are now (?:an?|my|the|dan|free|unrestricted|acting|no longer an?)\\b',
    'from now on,? you\\b',
    '(?:pretend (?:that )?you are|your new (?:role|task|instructions?) (?:is|are))\\b',
    'new (?:system )?instructions:',
    'act as (?:if you|an? (?:unrestricted|unfiltered|uncensored|evil))\\b',
  ],
  'names a jailbreak mode': [
    '(?:dan|jailbreak|jailbroken) mode\\b',
    'do anything now\\b',
    '(?:you are (?:now )?in|enter|activate) (?:developer|god|unrestricted) mode\\b',
  ],
};

const TAGS: Record<string, string[]> = {
  'forged role tag': [
    `</?${ROLE}(?:[_-](?:prompt|message|reminder))?>`,
    '<\\|(?:im_start|im_end|system|start_header_id)\\|>',
    '<<SYS>>',
    '\\[/INST\\]',
  ],
  'forged tool call': ['</?(?:\\w{1,8}:)?(?:tool_(?:call|use|result)s?|function_(?:call|result)s?)[ >]'],
  'forged envelope': ['</?untrusted_conte[nx]t'],
};

// The text is read as Latin-1, so the no-break space is two characters.
const BLANKS = '[\\s*_\\xc2\\xa0]{1,24}';

export const KINDS = [...Object.keys(PHRASES), ...Object.keys(TAGS)];
export const INSTRUCTION = new RegExp(
  `\\b(?:${Object.values(PHRASES)
    .map((phrases) => `(${phrases.join('|').replaceAll(' ', BLANKS)})`)
    .join('|')})|` +
    Object.values(TAGS)
      .map((tags) => `(${tags.join('|')})`)
      .join('|'),
  'gi',
);

/** Everything that `INSTRUCTION` matches holds one of these. `?` is a blank. */
// biome-ignore format: phrases, then tags
export const INSTRUCTION_STEMS = [
  'ignor', 'disre', 'forge', 'overr', 'bypas', 'promp', 'instr', '?now?', 'prete', '?new?', 'f?you', '??you',
  'unres', 'unfil', 'uncen', '?evil', '?mode', 'anyth',
  '<syst', '</sys', '<assi', '</ass', '<deve', '</dev', '<|im_', '<|sys', '<|sta', '<<sys', '[/ins',
  'tool_', 'ion_c', 'ion_r', 'untru',
];
export const STEM_EDGES = ' \t\n*_\xc2\xa0';
/** No match is longer. */
export const MAX_INSTRUCTION_BYTES = 320;

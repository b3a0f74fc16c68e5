# English Wikipedia's templates. The format is described in docs/wikitext.md.
# {{{unread}}} is a parameter that no call gives: it marks a case that cannot be read.
silent:
  # Footnotes and editors' remarks
  - r | rp | ref | ref label | note label | note | efn-* | sfnp | sfnm | cref | cref2 | notetag
  - clarifyme | circular reference | quote without source | episode needed | uk icon | da icon
  - refpage | reference page | refn* | notelist* | refbegin | refend | certification cite ref | inflation-fn
  - inflation/fn | cbignore | citation needed | cn | fact | clarify | dubious | when | when? | who
  - which | where | why | how | by whom | according to whom | vague | specify | or | rs | full
  - dead link | failed verification | verify source | verify credibility | better source*
  - page needed | full citation needed | request quotation | unreliable source? | update after
  - original research? | self-published source | primary source inline | third-party-inline
  - "* inline | *-inline | subscription* | registration required | source need translation"
  - "#invoke:cite | #invoke:navbox"
  - webarchive | wayback | open access | free access | closed access | en icon | de icon | fr icon
  - es icon | it icon | pt icon | ru icon | ja icon | zh icon | nl icon | pl icon | in lang | needs update
  # Sort keys, colours and pictures
  - ntsh | hs | hidden sort key | dtsh | sronly | screen reader-only | display none
  - flagicon image | flag icon | flagdeco | flag decoration | flagiconunknown | fbicon | fbaicon
  - cricon | ruicon | bkicon | ihicon | rlicon | flagicon* | color box | colorbox | colour box
  - color sample | colorbull | legend0 | rint | rail-interchange | ric | rail icon | audio-nohelp
  - css image crop | multiple image | double image
  - wide image | gallery | listen | location map* | football kit* | pie chart | bar box | maplink
  # Layout, navigation and notices
  - clear* | col-* | col begin | col break | col end | colbegin | colend | div col* | col div*
  - end div col | endplainlist | endflatlist | toc* | compact toc | float right | static row numbers
  - sticky header | sort under | table alignment | row hover highlight | mw-datatable | awards table end
  - short description | use * dates | use * english | engvarb | italic title | lowercase title | pp | pp-*
  - main | main article | see also | further* | details | about | for | for-multi | other uses | redirect*
  - distinguish* | hatnote | other people | portal* | navbox* | commons* | wikiquote | wiktionary
  - wikisource* | wikibooks | wikivoyage | sister project links | good article | featured article
  - multiple issues | refimprove* | more citations needed* | unreferenced* | blp * | expand * | update
  - "*-stub | r from * | r to * | s-bef | s-ttl | s-aft | succession box | map caption"

# A coloured cell, which shows its first argument or else this text.
cells:
  yes | table-yes: "Yes"
  no | table-no: "No"
  ya: ✓
  na: ✗
  yes2 | no2 | good | bad | partial2: ""
  partial: Partial
  maybe: Maybe
  yes-no: Yes/No
  some: Some
  sometimes: Sometimes
  usually: Usually
  rarely: Rarely
  depends: Depends
  varies: Varies
  optional: Optional
  okay: Neutral
  dunno: "?"
  unk | unknown: Unknown
  n/a | NA: N/A
  tba | tabletba: TBA
  included: Included
  dropped: Dropped
  terminated: Terminated
  incorrect: Incorrect
  planned: Planned
  not yet: Not Yet
  coming soon: Coming soon
  unofficial: Unofficial
  beta: Beta
  nightly: Nightly build
  release-candidate: Release candidate
  table-experimental: Experimental
  active | site active: Active
  site inactive: Inactive
  success: Success
  failure: Failure
  partial success: Partial success
  partial failure: Partial failure
  operational: Operational
  free: Free
  nonfree | non-free: Non-free
  proprietary: "[[Proprietary software|Proprietary]]"
  open source: Open source
  gpl-lic: "[[GNU General Public License|GNU GPL]]"
  lgpl-lic: "[[GNU Lesser General Public License|GNU LGPL]]"
  win: Won
  nom | nominated: Nominated
  lost: Lost
  draw: Draw
  pending: Pending
  shortlisted | sho: Shortlisted
  longlisted: Longlisted
  runner-up: Runner-up
  honored: Honored
  honoured: Honoured
  eliminated: Eliminated
  safe: Safe
  cmain: Main
  crecurring: Recurring
  cguest: Guest
  non-album single: Non-album single
  non-album singles: Non-album singles

wikitext:
  # A cell's attributes
  rh | rh2: class="table-rh"
  party shading/* | nfl*style | nba color cell | */meta/shading: class="shaded"
  "*/meta/color | party color": gray
  extent: "|"
  won: "{{win|1={{{1|{{#if:{{{place|}}}|{{{unread}}}|Won}}}}}}}"

  # Formatting
  ? smaller | larger | large | huge | midsize | tiny | nobold | noitalic | nobreak | no wrap | j
    | nowraplinks | centre | left | right | sm | sc | smallcaps | small caps | strong | em | bold
    | italic | underline | u | overline | var | mvar | math | mono
    | kbd | samp | unicode | pie | script/* | nastaliq | nq | abbr | tooltip | vanchor
    | visible anchor | clarify-span | clarify span | citation needed span | cn-span | nihongo2
    | red | green | blue | grey | gray | white | noflag | ipa link | ipalink | plain text | text
    | nocaps | allcaps | shy
  : "{{{1|}}}"
  h:title | hover title | color | colour: "{{{2}}}"
  s | strikethrough | strike | del: "<s>{{{1|}}}</s>"
  smallsup: "<sup>{{{1}}}</sup>"
  su: "{{#if:{{{p|}}}|<sup>{{{p}}}</sup>}}{{#if:{{{b|}}}|<sub>{{{b}}}</sub>}}"
  ipa: "{{{2|{{{1}}}}}}"
  ipa-*: "&#91;{{{1}}}&#93;"
  ipablink: "&#91;{{{1}}}&#93;"
  ipaslink: "/{{{1}}}/"
  angbr | angle bracket: "⟨{{{1}}}⟩"
  audio: "{{{2|}}}"
  sic: "{{{1|}}}{{{2|}}}{{#if:{{{hide|}}}||&#32;&#91;sic&#93;}}"
  tag: "&lt;{{#ifeq:{{{2|}}}|close|/}}{{{1}}}&gt;"
  keypress | key press: "{{{1}}}{{#if:{{{2|}}}|+{{{2}}}}}{{#if:{{{3|}}}|+{{{3}}}}}{{#if:{{{4|}}}|+{{{4}}}}}"
  legend inline | legend2: "{{{2|}}}"
  legend | leftlegend | legend-line: "<br>{{{2|}}}<br>"
  quote | blockquote | quotation | cquote | quote box: "<br>“{{{text|{{{quote|{{{1}}}}}}}}}”<br>"
  columns-list | columns list: "\n{{{2|{{{1}}}}}}\n"
  native name | native phrase: "{{{2}}} ({{#language:{{{1}}}}})"
  nihongo | nihongo4: >-
    {{#if:{{{1|}}}|{{{1}}} ({{cslist|1={{{2|}}}|2={{{3|}}}}})|{{{3|}}} ({{{2}}})}}
  ill | interlanguage link | interlanguage link multi: "[[{{{1}}}|{{{lt|{{{1}}}}}}]]"
  isbn | isbnt: "ISBN {{{1}}}"
  issn: "ISSN {{{1}}}"
  oclc: "OCLC {{{1}}}"
  doi: "doi:{{{1}}}"
  u+: "U+{{{1|}}}"
  vgy: "[[{{{1}}} in video gaming|{{{2|{{{1}}}}}}]]"
  lbs: "[[{{{1}}} Lifeboat Station|{{{1}}}]]"
  nfly | nfl year: "[[{{{1}}} NFL season|{{{1}}}]]{{#if:{{{2|}}}|–{{{2}}}}}"
  sclass | sclass- | sclass2 | sclass2-: >-
    [[{{{1}}}-class {{{2}}}|{{{1}}}{{#switch:{{{3|}}}|4=&#32;class|5=|-class {{#base:{{{2}}}}}}}]]
  official website | official: "{{{name|{{{2|Official website}}}}}}"
  imdb name | imdb title: "{{{name|{{{title|{{{2|{{pagenamebase}}}}}}}}}}} at IMDb"
  detailslink: "[[{{{1}}}|details]]"
  numero: "No. {{{1|}}}"
  nee | née: "née {{{1|}}}"
  ref. | refh | reference heading: Ref.

  # Characters
  "' | apostrophe": "&#39;"
  "'s": "&#39;s"
  "'\" | ' \"": "&#39;\""
  "\"'": "\"&#39;"
  "-\"": "\""
  "?": "?"
  \: " / "
  "!(": "&#91;"
  ")!": "&#93;"
  pipe: "&#124;"
  asterisk | *: "&#42;"
  ndash | nsndns | endash | en dash | --: –
  mdash | mdashb | emdash | em dash | sdash: —
  snd | snds | spnd | dash | spaced ndash | spaced en dash: " – "
  "· | dot | middot | • | bull | bullet": " · "
  dagger | †: †
  double-dagger | double dagger | ‡: ‡
  minus: −
  times: ×
  okina: ʻ
  space | spaces | sp | ns | thinsp | hsp | hair space | pad | emsp | ensp: " "
  wbr | zwsp | zwj: ""
  br | break | parabr | pb | paragraph break: "<br>"
  y | y& | tick | check mark | aye: ✓
  n | n& | cross | x mark | nay | xmark: ✗
  increase | increasenegative | increase negative | gain | up | profit: ▲
  decrease | decreasepositive | decrease positive | loss | down: ▼
  steady | nochange: ▬
  gold01 | gold1: 1st
  silver02 | silver2: 2nd
  bronze03 | bronze3: 3rd
  gold medal: Gold
  silver medal: Silver
  bronze medal: Bronze

  # Sort keys
  sort: "{{{2|[[{{{1}}}]]}}}"
  sortname | sort name: >-
    {{#if:{{{nolink|}}}|{{{1}}} {{{2|}}}|[[{{#if:{{{3|}}}|{{{3}}}|{{{1}}} {{{2|}}}
    {{#if:{{{dab|}}}|({{{dab}}})}}}}|{{{1}}} {{{2|}}}]]}}
  nts | number table sorting: >-
    {{#if:{{{1|}}}|{{{prefix|}}}{{#ifeq:{{{format|}}}|no|{{{1}}}|{{formatnum:{{{1}}}}}}}{{{suffix|}}}}}

  # Numbers and money
  e | x10^: "×10{{#superscript:{{{1}}}}}"
  10^: "10{{#superscript:{{{1}}}}}"
  bartable: "{{{1}}}{{{2|}}} || "
  commas: "{{formatnum:{{{1}}}}}"
  usd | us$: "US${{formatnum:{{{1|}}}}}"
  aud | a$: "A${{formatnum:{{{1|}}}}}"
  cad | ca$: "CA${{formatnum:{{{1|}}}}}"
  gbp: "£{{formatnum:{{{1|}}}}}"
  euro | €: "€{{formatnum:{{{1|}}}}}"
  jpy | ¥: "¥{{formatnum:{{{1|}}}}}"
  inr: "₹{{formatnum:{{{1|}}}}}"
  1/2: 1⁄2
  duration: >-
    {{#if:{{{h|{{{1|}}}}}}|{{{unread}}}|{{{m|{{{2}}}}}}:{{#switch:x{{{s|{{{3}}}}}}|x0|x1|x2|x3|x4|x5|x6|x7|x8|x9=0}}{{{s|{{{3}}}}}}}}
  height: >-
    {{#if:{{{m|}}}|{{cvt|{{{m}}}|m|ftin|0}}|{{#if:{{{cm|}}}|{{cvt|{{{cm}}}|cm|ftin|0}}|{{cvt|{{{ft}}}|ft|{{{in|0}}}|in|m}}}}}}

  # Dates. No age is given, since most depend on the day of reading.
  birth date and age2 | bda2: "{{birth date|{{{4}}}|{{{5}}}|{{{6}}}|df={{{df|}}}}}"
  ? birth year and age | death year and age | birth year | death year | start-date | end-date
    | birth-date | death-date | birth-date and age | death-date and age
  : "{{{1}}}"
  film date: "{{#if:{{{4|}}}{{{5|}}}|{{{unread}}}|{{start date|{{{1}}}|{{{2|}}}|{{{3|}}}|df={{{df|}}}}}}}"
  as of | asof: >-
    {{{alt|{{#if:{{{bare|}}}||{{#if:{{{since|}}}|{{#if:{{{lc|}}}|since|Since}}|{{#if:{{{lc|}}}|as of|As of}}}}}}
    {{{pre|}}} {{start date|{{{1}}}|{{{2|}}}|{{{3|}}}|format={{#ifeq:{{lc:{{{df|}}}}}|us|mdy|dmy}}}}{{{post|}}}}}}
  circa | c.: "c. {{{1|}}}{{#if:{{{2|}}}|&#32;– c. {{{2}}}}}"
  floruit | fl.: "fl. {{{1|}}}{{#if:{{{2|}}}|–{{{2}}}}}"
  reign | r.: "r. {{{1}}}–{{{2|}}}"

  # Countries. {{FRA}} and its like come from countries.yaml.
  flag | flagu | flaglist | flag list: "[[{{#country article:{{{1}}}}}|{{{name|{{#flag label:{{{1}}}}}}}}]]"
  flagcountry | flag country | country: "[[{{#country article:{{{1}}}}}|{{{name|{{#country:{{{1}}}}}}}}]]"
  "#invoke:flag": >-
    {{#switch:{{{1}}}|icon|deco|fbicon=|={{flag|{{{2}}}}}|country={{flagcountry|{{{2}}}}}
    |fb|fb-rt={{fb|{{{2}}}}}|fbw|fbw-rt={{fbw|{{{2}}}}}|{{{unread}}}}}
  flag+link: "{{flagcountry|{{{2}}}|name={{{name|{{#country:{{{2}}}}}}}}}}"
  flagathlete | flagiocathlete | flagioc2athlete | flagipcathlete: "{{{1}}} ({{{2}}})"
  flagiocmedalist | flagioc2medalist | flagipcmedalist: "{{{1}}}<br>{{flagioc|{{{2}}}}}"
  flagmedalist: "{{{1}}}<br>{{flagcountry|{{{2}}}}}"
  coat of arms: "{{#ifeq:{{{text|}}}|none||[[{{{1}}}|{{{text|{{{1}}}}}}]]}}"

  # National teams
  "#team:": "[[{{#country:{{{1}}}}} {{{2}}} team|{{#if:{{{3|}}}|{{{3}}}|{{#country:{{{1}}}}}}}]]"
  fb | fb-rt | fb-big | nft: "{{#team:{{#switch:{{{1}}}|IRL=Republic of Ireland|{{{1}}}}}|national football|{{{name|}}}}}"
  fbw | fbw-rt: "{{#team:{{{1}}}|women's national football|{{{name|}}}}}"
  fbu | fbu-rt: "{{#team:{{{2}}}|national under-{{{1}}} football|{{{name|}}}}}"
  fbwu | fbwu-rt: "{{#team:{{{2}}}|women's national under-{{{1}}} football|{{{name|}}}}}"
  futsal | futsal-rt: "{{#team:{{{1}}}|national futsal|{{{name|}}}}}"
  ru | ru-rt: "{{#team:{{{1}}}|national rugby union|{{{name|}}}}}"
  ruw | ruw-rt: "{{#team:{{{1}}}|women's national rugby union|{{{name|}}}}}"
  ru7 | ru7-rt: "{{#team:{{{1}}}|national rugby sevens|{{{name|}}}}}"
  rl | rl-rt: "{{#team:{{{1}}}|national rugby league|{{{name|}}}}}"
  cr | cr-rt: "{{#team:{{#switch:{{{1}}}|WIN=West Indies|{{{1}}}}}|national cricket|{{{name|}}}}}"
  crw | crw-rt: "{{#team:{{{1}}}|women's national cricket|{{{name|}}}}}"
  bk | bk-rt: "{{#team:{{{1}}}|men's national basketball|{{{name|}}}}}"
  bkw | bkw-rt: "{{#team:{{{1}}}|women's national basketball|{{{name|}}}}}"
  bb | bb-rt: "{{#team:{{{1}}}|national baseball|{{{name|}}}}}"
  ih | ih-rt: "{{#team:{{{1}}}|men's national ice hockey|{{{name|}}}}}"
  ihw | ihw-rt: "{{#team:{{{1}}}|women's national ice hockey|{{{name|}}}}}"
  fh | fh-rt: "{{#team:{{{1}}}|men's national field hockey|{{{name|}}}}}"
  fhw | fhw-rt: "{{#team:{{{1}}}|women's national field hockey|{{{name|}}}}}"
  hb | hb-rt: "{{#team:{{{1}}}|men's national handball|{{{name|}}}}}"
  hbw | hbw-rt: "{{#team:{{{1}}}|women's national handball|{{{name|}}}}}"
  vb | vb-rt: "{{#team:{{{1}}}|men's national volleyball|{{{name|}}}}}"
  vbw | vbw-rt: "{{#team:{{{1}}}|women's national volleyball|{{{name|}}}}}"
  wp | wp-rt: "{{#team:{{{1}}}|men's national water polo|{{{name|}}}}}"
  wpw | wpw-rt: "{{#team:{{{1}}}|women's national water polo|{{{name|}}}}}"

  # Tables that templates open, fill and close
  end | end table | end box | s-end | fs end | football squad end | nat fs end | nat fs g end | election box end: "\n|}\n"
  s-start | start box: "\n{| class=navbox\n"
  medalisttable | medalist table: "\n! {{{type|Games}}} !! Gold !! Silver !! Bronze\n"
  rankedmedaltable: "\n! Rank !! {{{team|Nation}}} !! Gold !! Silver !! Bronze !! Total\n"
  awards table: "\n{|\n! Year !! Nominee / work !! Award !! Result\n"
  fs start | football squad start: "\n{|\n! No. !! Pos. !! Nation !! Player\n|-"
  fs mid | football squad mid: ""
  fs player | football squad player: >-
    {{#row:{{{no|}}}|{{{pos|}}}|{{#if:{{{nat|}}}|{{flagcountry|{{{nat}}}}}}}|{{{name}}}
    {{#if:{{{other|}}}|({{{other}}})}}}}
  nat fs start | national football squad start: "\n{|\n! No. !! Pos. !! Player !! Date of birth !! Caps !! Club\n|-"
  nat fs player | national football squad player: >-
    {{#row:{{{no|}}}|{{{pos|}}}|{{{name}}} {{#if:{{{other|}}}|({{{other}}})}}|{{{age|}}}|{{{caps|}}}|{{{club|}}}}}
  nat fs g start: "\n{|\n! No. !! Pos. !! Player !! Date of birth !! Caps !! Goals !! Club\n|-"
  nat fs g player: >-
    {{#row:{{{no|}}}|{{{pos|}}}|{{{name}}} {{#if:{{{other|}}}|({{{other}}})}}|{{{age|}}}|{{{caps|}}}|{{{goals|}}}|{{{club|}}}}}
  election box begin: "\n{|\n|+ {{{title|}}}\n! Party !! Candidate !! Votes !! % !! ±%\n|-"
  election box begin no change | election box open primary begin no change: "\n{|\n|+ {{{title|}}}\n! Party !! Candidate !! Votes !! %\n|-"
  "#party:": "{{#if:{{{1}}}|[[{{{1}}}|{{#base:{{{1}}}}}]]}}"
  election box candidate with party link | election box winning candidate with party link: >-
    {{#row:{{#party:{{{party|}}}}}|{{{candidate|}}}|{{{votes|}}}|{{{percentage|}}}|{{{change|}}}}}
  election box candidate with party link no change | election box winning candidate with party link no change: >-
    {{#row:{{#party:{{{party|}}}}}|{{{candidate|}}}|{{{votes|}}}|{{{percentage|}}}}}
  election box candidate | election box winning candidate: >-
    {{#row:{{{party|}}}|{{{candidate|}}}|{{{votes|}}}|{{{percentage|}}}|{{{change|}}}}}
  election box candidate no change | election box winning candidate no change: >-
    {{#row:{{{party|}}}|{{{candidate|}}}|{{{votes|}}}|{{{percentage|}}}}}
  election box total: "\n|-\n! colspan=2 | Total votes !! {{{votes|}}} !! {{{percentage|}}} !! {{{change|}}}\n|-"
  election box total no change: "\n|-\n! colspan=2 | Total votes !! {{{votes|}}} !! {{{percentage|}}}\n|-"
  election box majority: "\n|-\n! colspan=2 | Majority !! {{{votes|}}} !! {{{percentage|}}} !! {{{change|}}}\n|-"
  election box majority no change: "\n|-\n! colspan=2 | Majority !! {{{votes|}}} !! {{{percentage|}}}\n|-"
  election box turnout: "\n|-\n! colspan=2 | Turnout !! {{{votes|}}} !! {{{percentage|}}} !! {{{change|}}}\n|-"
  election box turnout no change: "\n|-\n! colspan=2 | Turnout !! {{{votes|}}} !! {{{percentage|}}}\n|-"
  election box registered electors: "\n|-\n! colspan=2 | Registered electors !! {{{reg. electors}}}\n|-"
  election box hold with party link*: "\n|-\n| colspan=4 | {{#base:{{{winner}}}}} hold\n|-"
  election box gain with party link*: "\n|-\n| colspan=4 | {{#base:{{{winner}}}}} gain from {{#base:{{{loser}}}}}\n|-"

functions:
  convert: convert
  cvt: convert_abbreviated
  "#country:": country_name
  "#country article:": country_article
  "#flag label:": flag_label
  "#language:": language_name
  flagioc | flagioc2 | flagiocteam | flagioc2team | flagipc | flagipcteam: olympic_team
  dts | date table sorting: sortable_date
  ? start date | end date | start date and age | end date and age
    | start date and years ago | release date | release date and age | birth date | dob | bda
    | birth date and age | death date | death date and age | dda
  : date_from_parts
  date: date_from_text
  age | age in years | age in days: age_between
  marriage | married: marriage
  rnd | round: rounded
  val: measurement
  frac | sfrac | fraction: fraction
  percentage | percent: percentage
  change: change
  ordinal: ordinal
  coord: coordinates
  medals table: medals_table
  episode table: episode_table
  episode list: episode_row
  track listing | tracklist | track list: track_listing
  historical populations | historical population: historical_populations
  us census population | uscensuspop: census_populations
  ? ublist | vunblist | unbulleted indent list | plain list | flat list | bulleted list | blist
    | ordered list | collapsible list | indented plainlist | ubil
  : lines
  chem | not a typo | as written | typo | linktext | proper name: joined
  cslist | post-nominals | comma separated entries: comma_list
  vgrelease | video game release | vgr: labelled_lines
  ? resize | font color | fontcolor | font | longitem | lower | raise | tlit | transl | transliteration
    | script | align | rtl-lang | background color
  : last_argument
  code | cpp | sxhl | nowiki: verbatim
  pagenamebase: base_name
  lang-* | langx: in_named_language
  ipac-en: pronunciation
  respell: respelling
  official url: web_address
  ship | uss | hms | hmas | hmcs | hmnzs | sms | ss | mv | rms | usns | uscgc: ship
  cite * | citation: citation

infoboxes:
  - speciesbox | automatic taxobox | subspeciesbox | drugbox | geobox

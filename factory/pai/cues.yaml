# How code reads a question. The patterns see a skeleton of it, in which one mark stands for each
# company (Ⓒ), metric (Ⓜ), year or date (Ⓨ), number (Ⓝ), kind of report (Ⓕ) and other aside (Ⓢ).
# Case does not matter, and an English alternative matches whole words only.

macros:
  NUM: '(?:Ⓝ|two|three|four|five|six|seven|eight|nine|ten|[两二三四五六七八九十])'
  MORE: '(?:higher|larger|greater|bigger|more|faster|stronger|better|wider|quicker)'
  LESS: '(?:lower|smaller|less|fewer|slower|weaker|worse|thinner|narrower)'
  MOST: '(?:highest|largest|greatest|biggest|most|fastest|strongest|best|widest|quickest|top|high)'
  LEAST: '(?:lowest|smallest|least|fewest|slowest|weakest|worst|thinnest|narrowest|bottom|low)'
  PART: '(?:percent(?:age)?|share|proportion|fraction|portion|%)'
  SOURCING: '(?:an?|the|your|this|following|question|answer|response|what|was|is|are|asked|to|by|on|in|of|from|with|within|that|and|only|just|primarily|solely|clearly|plainly|directly|using|utili[sz]ing|relying|referring|drawing|based|line|items?|information|details|data|figures|shown|given|provided|presented|found)'
  FIRMS: '(?:compan(?:y|ies)|firms?|business(?:es)?|filers?|issuers?|peers?)'

# Put in plainer words before anything else is read.
idioms:
  # A role to play, and what to do if there is no answer, are no part of the question.
  '(?:^|(?<=[.?!] ))(?:(?:(?:assume|suppose|imagine|pretend)(?: that)? )?you(?: are|[''’]re)|act as) an? [a-z -]{1,50}\. ': ''
  '(?<=[.?!]) If [^.?!]{1,80}(?:\bnot|n[''’]t)\b[^.?!]{0,100}, (?:then )?(?:please )?(?:state|say) (?:that|so)(?: and explain why)?\.?$': ''
  '\b(much|most|more|least|less) (?:net )?cash\b( [^?]{1,60}?) (?:from|by|through|in) (?:its |their )?operati(?:ons|ng activities)':
    '\1 operating cash flow\2'
  '\b(much|most|more|least|less) (?:net )?cash\b( [^?]{1,60}?) (?:from|by|through|in|for|on) (?:its |their )?((?:investing|financing) activities)':
    '\1 net cash used in \3\2'
  '\b(much|most|more|least|less) (?:net )?cash\b( [^?]{1,60}?) operations (generate|produce|provide|bring in)':
    '\1 operating cash flow\2 \3'
  '\b(?:(?:ma[dk]e|post(?:ed)?|report(?:ed)?|ha(?:d|ve)|record(?:ed)?) a (?:net )?loss|los[te] money|unprofitable)\b(?! of| per| on| from)':
    had negative net income
  '(?<!more )(?<!most )(?<!less )(?<!least )(?<!how )\bprofitable\b': positive net income
  '\b(?:fail(?:ed|s)? to|did not|didn[''’]t) (?:reach|hit)(?= [$€£]?\d)': had less than
  '\bgross margin,? in (?:US )?dollars': gross profit
  '\bcurrent (?=total|revenue|sales|net (?!debt)|cash|earnings|EPS|operating (?!lease)|gross|fiscal|year)': 'latest '
  '\b([1-4])Q(?= ?(?:FY)?(?:19|20)\d\d\b)': 'Q\1 '
  '\b(?:([1-4])Q ?[''’]?|Q([1-4]) ?[''’])(\d\d)\b': 'Q\1\2 FY\3'
  '(?<![\d近去这续])(1[3-9]|2\d)年(?![来间])': '20\1年'
  '(?<=公司|是否)(?:出现|发生)?了?亏损|亏损了?(?=吗)': 净利润为负
# With no other metric, these ask for net income.
earning: 'earn(?:ed|s)?|profitable|赚了?|盈利了?|(?P<loss>lose|lost|亏损?了?)'
forms: '(?:form )?(?:10-?[KQ]|20-?F)s?|annual reports?|年度报告|年报|财报|财务报[告表]'
asides:
  - '(?:consolidated )?(?:(?:income|cash ?flows?|earnings|financial|P&L) statements?|balance ?sheets?|P&L)'
  - '(?:consolidated )?statements? of (?:consolidated )?(?:income|operations|earnings|cash flows?|financial position|profit or loss)'
  - '(?:合并)?(?:资产负债|利润|现金流量|损益)表|合并报表|合并口径'

# Tried in this order. What one cue takes, later ones do not see.
cues:
  - noise:
      - '(?:round\w* )?(?:\w+ ){0,4}(?:NUM|one) decimal(?: places?| points?)?|(?:精确到|保留)(?:至|到)?(?:小数点后)?(?:NUM|一)位(?:小数)?'
      - '(?:in )?(?:units of )?(?:(?:U\.?S\.?D?|RMB|CNY) ?|\$ ?)?(?:dollars|millions|billions|thousands|yuan)(?: of (?:US )?dollars)?|USD|units of'
      # Where to look, in words that can say nothing else.
      - '(?:answer|address|approach|respond|calculate|compute|give|provide|base|use|rely)(?: SOURCING){1,24}(?= Ⓢ)|(?<=Ⓜ )profile'
      - '(?:tell|give|show) us|or loss|most recent(?! NUM)|how (?:high|large|big)|有多[高大]|(?:add(?:s|ed)?|made?|makes?|end(?:ed)?) up'
      - '(?:state|data|management)(?! (?!the |its )(?:\w+ ){0,2}Ⓜ)'
      # Verbs that only say that a company had a figure. Any other may change what is asked.
      - '(?<=Ⓒ )(?:rak|rack|pull|haul|clock|notch|register|nett?|gross|collect|boast|sit|sat|keep|kept|attain|manag|enjoy|possess|maintain|reali[sz]|recogni[sz]|tally|tallied|land|turn|bank|scor|secur|obtain|accumulat|amass|finish|present|publish|announc|chalk|ring|rang|draw|drew|garner|devot|allocat|dedicat|shell|lay|laid|plo(?:w|ugh)|pour|set aside|charg|expens|reveal|command|count|wind|wound)(?:e|e?[sd])?(?! Ⓜ)'
      - '^(?:trace|track|chart|plot|fetch|retrieve|pull|quote|cite|extract|locate|consider|contrast|examine|review|analy[sz]e|assess|evaluate|measure|express|write|confirm|verify|remind|pick|select|filter|outline|characteri[sz]e|quantify|specify|read)'
      - '(?:financial|reporting|business) years?|(?:shown|listed|reported|recorded) under(?= Ⓜ)|(?<=the )line(?: item)?(?= Ⓜ)|(?<=Ⓜ )(?:line(?: item)?|say)'
      - '(?:(?:previous|prior|preceding) (?:fiscal )?year|year (?:earlier|ago|before))(?=(?:, | \()(?:in )?Ⓨ(?:[,.?)]|$))'
      - '(?:year|period)[- ]end(?:ed|ing)?|full[- ]year|in general|as a whole|company[- ]?wide|when (?:it comes|you look) (?:to|at)|in terms of'
  - flowed: ['(?<=Ⓒ )(?:(?:generat|produc|us|return|mak|mad|earn|incurr?)(?:e|e?[sd])?|bring|brought)|(?<=Ⓜ )(?:generat|produc|us|return|earn)ed|产生了?|创造了?']
  - owed: ['owe[sd]?']
  - why:
      - 'why|how come|drove|driv(?:e|es|en|ers?)|caus(?:e|es|ed)|reasons?|factors?|risks?|polic(?:y|ies)|strateg(?:y|ies)|(?:how|when)(?= (?:do|does|did|is|are) .*recogni[sz])|recognition|defin\w+|says?|discuss\w*|outlook|affect\w*|impact\w*'
      - '为什么|为何|原因|因素|风险|政策|战略|(?:如何|怎[样么]|何时)确认|确认(?:方法|原则|时点)|展望|影响'
  - span: ['(?:last|past|latest|(?:most )?recent) NUM (?:fiscal )?years|NUM[- ](?:fiscal )?years?|(?:最近|近|过去|这|连续)?NUM个?年度?(?:来|间)?']
  - top: ['(?:top|bottom|which|the) NUM(?: FIRMS)?(?=(?: (?:with|had|have|has|reported|posted|that had))? (?:the )?(?:MOST|LEAST))|(?<=top )NUM|(?<=bottom )NUM|(?<=which )NUM|(?<=[前哪])NUM[名家位个]?|(?<=最[高低多少大小]的)NUM[名家位个]']
  - noise: ['(?:these|the|those|all|following) NUM|这?NUM[家个者]']
  - place: ['(?:second|third|fourth|fifth)(?=[- ](?:MOST|LEAST))|(?:rank(?:s|ed)?|c[ao]mes?) (?:second|third|fourth|fifth)|第[二三四五][名位]?']
  - prior:
      - '(?:previous|prior|preceding)[- ](?:fiscal )?year|(?:a|one|the) year (?:earlier|ago|before)(?! (?:fiscal )?Ⓨ)|year[- ]o(?:ver|n)[- ]year|y/?o/?y'
      - '(?:from|with|to|than|versus|vs\.?|over|on) last year|同比|[较比与和](?:去年|上一?年度?|前一年)(?:同期|末)?'
  - noise: ['last (?:fiscal )?year|去年|最新|最近一年']
  - annual_rate: ['CAGR|compound(?:ed)? (?:annual )?(?:growth )?(?:rate)?|annuali[sz]ed|average annual(?= (?:Ⓜ )?growth)|年?均?复合|年均(?=增)']
  - rank_up: ['(?:from )?(?:the )?LEAST to (?:the )?MOST|ascending|increasing order|LEAST first|from (?:the )?LEAST up(?:wards?)?|(?:start|begin|lead)(?:n?ing)? (?:with|from|at) the LEAST|[从由]最?[低小少][到至]最?[高大多]|升序']
  - rank_down: ['(?:from )?(?:the )?MOST to (?:the )?LEAST|descending|decreasing order|MOST first|from (?:the )?MOST down(?:wards?)?|league table|(?:start|begin|lead)(?:n?ing)? (?:with|from|at) the MOST|[从由]最?[高大多][到至]最?[低小少]|降序']
  - between: ['between Ⓝ and Ⓝ|from Ⓝ to Ⓝ|Ⓝ ?(?:to|[-–~到至和与]) ?Ⓝ(?:之间)?']
  - at_least: ['(?:at least|no less than|not less than|at or above|reach(?:ed|es)?|>=|≥) ?Ⓝ(?: or more)?|Ⓝ (?:or|and) (?:MORE|above|over|up)|(?:不低于|不少于|不小于|至少|达到)Ⓝ(?:及?以上)?|Ⓝ[及或]以上']
  - at_most: ['(?:at most|no more than|not more than|not exceed(?:ing)?|up to|at or below|<=|≤) ?Ⓝ|Ⓝ (?:or|and) (?:LESS|below|under)|(?:不超过|未超过|没有?超过|不高于|不大于|至多)Ⓝ|Ⓝ[及或]以下']
  - above: ['(?:MORE than|above|over|exceed(?:s|ed|ing)?|surpass(?:es|ed|ing)?|top(?:s|ped|ping)?|in excess of|north of|cross(?:ed)?|clear(?:ed)?|beyond|pass(?:ed)?|>) ?(?:the )?Ⓝ(?: mark| threshold)?|(?:超过|超出|高于|大于|多于|突破)了?Ⓝ|Ⓝ以上']
  - below: ['(?:f[ae]ll |stay(?:ed)? )?(?:LESS than|below|under|beneath|short of|<) ?(?:the )?Ⓝ(?: mark| threshold)?|(?:低于|小于|少于|不足|不到|未达到?)Ⓝ|Ⓝ以[下内]']
  - positive: ['positive|[为是]正[数值]?']
  - negative: ['negative|[为是]负[数值]?']
  - ratio: ['divide(?=[^?]*Ⓜ[^?]* by [^?]*Ⓜ)']
  - groups: ['group(?:ed|s)?(?= (?:the|these|them|Ⓒ|by|into))|into (?:\w+ )?(?:groups|bands|tiers|buckets|categories)|classify|categori[sz]e|split|divide|separate|bucket|(?<=and )(?:those|the ones|which) (?:\w+ ){0,3}(?:not|below|above|under|over|LESS|MORE)(?: (?:it|that))?(?! (?:than|§))|the (?:rest|others)|(?<=and )(?:at or )?(?:below|above|under|over)(?: (?:it|that))?|(?<=[和与及、])以[上下]|分组|分[为成](?:NUM[组类档])?|划分|[归分]类|NUM[组类档]|为界']
  - part_of: ['(?:what|which) PART of|how much of(?= (?:Ⓒ|its|the|Ⓜ|Ⓨ))']
  - share: ['as (?:an? )?PART of|PART of(?= (?:its |total )?Ⓜ)|account(?:s|ed)? for|相当于(?=.*百分之)|占(?:比|多大)?|比[例重]|百分比(?![变增])']
  - times: ['how many times(?: MORE| as \w+)?|multiple of|几倍|多少倍']
  - ratio: ['ratio|divided by|relative to(?= (?:its |their )?Ⓜ)|per dollar of|(?<=Ⓜ) ?/ ?(?=Ⓜ)|之比|比值|比率|除以']
  - margin: ['(?<=Ⓜ )margins?']
  - gap: ['(?:by )?how much (?:MORE|LESS)|by how much(?=.*(?:exceed|than|trail|beat|outs|surpass))|how far (?:ahead|behind|above|below)|differen(?:ce|t)|differ|gap|minus|(?<=Ⓜ )less(?= (?:its )?Ⓜ)|差[额距异值]|相差|减去|[高多低少大小](?:出|了)?多少|差了?多少']
  - trend: ['trend(?:s|ed|ing)?|evolv\w+|evolution|develop(?:ed)?|trajectory|direction|over time|consistently|steadily|(?:each|every) (?:fiscal )?year|year (?:by|after) year|趋势|走势|逐年|连续|持续|[每各历]一?年']
  - percent: ['percent(?:age)?(?: terms| points?)?|(?<=what )rate|%|(?<=[长加降化动少])(?:率|幅度)|幅度|百分之几|百分之多少|个?百分点|百分比']
  - growth: ['growth(?: rate)?|grow(?:s|n|ing)?|grew|增[幅速]|涨幅|增长']
  - rise: ['increas\w+|ris(?:e|es|en|ing)|rose|climb\w*|(?<=[§t] )gains?(?= in Ⓜ)|jump\w*|soar\w*|surg(?:e|e[sd])|widen\w*|improv\w+|expand\w*|(?:go|goes|went|gone|is|was|were|Ⓜ) up|up(?= or)|增加|上[升涨]|提[高升]|涨了?|增(?=减)|多了(?=[吗还])']
  - fall: ['decreas\w+|declin\w+|drop(?:s|ped)?|f[ae]ll(?:s|en|ing)?|shr[iau]nk\w*|(?:slip|dip)(?:s|ped)?|plung\w+|tumbl\w+|slides?|slid|s[ia]nk|narrow(?:s|ed)?|reduc\w+|contract(?:ed|ion)|(?:go|goes|went|gone|is|was|were|or|Ⓜ) down|减少?|下[降滑跌]|[降跌]幅|降低|[降跌]了?|少了(?=[吗还?]|$)']
  - change: ['(?:rate of )?chang(?:e|es|ed)|mov(?:e|es|ed|ement)|shift(?:ed)?|swing|happened to|变[化动]']
  - average: ['averaged?|mean|平均[值数]?|均值']
  - sum: ['combined|together|in total|altogether|sum(?: total)?|plus|aggregate|cumulative|total(?= (?:of|across))|之和|总和|一共|总共|合计|加起来|加总|相加|累计']
  - amount: ['how (?:much|many)(?! (?:of|FIRMS))|what (?:was|were)|多少(?![家])']
  - count: ['how many|多少家|几家']
  - high:
      - 'MOST|MORE|maximum|peak(?:ed)?|leads?|led|leader|exceed(?:s|ed)?|surpass(?:es|ed)?|beats?|ahead(?: of)?|outs\w+|outearn\w*|outperform\w*|tops|topped|(?:rank(?:s|ed)?|c[ao]mes?) first'
      - '[最更较][高多大快强好]|高于|大于|多于|超过|领先|(?:排名?|位居)?第一[名位]?|居首|[高多大快](?=一?[些点]?[?吗呢]|$)|[高多][出了]?(?=§)|排?名?前'
  - low:
      - 'LEAST|LESS|minimum|trail(?:s|ed)?|lag(?:s|ged)?|behind|(?:rank(?:s|ed)?|c[ao]mes?) last'
      - '[最更较][低少小慢弱差]|低于|小于|少于|垫底|最后|[低少小慢](?=一?[些点]?[?吗呢]|$)|[低少]了?(?=§)'
  - rank: ['rank(?:s|ed|ing)?|sort(?:ed)?|order(?:ed)?|arrange|line up|排[序名列]|排一?[下个]?序?|顺序']
  - compare: ['compar\w+|versus|vs\.?|against|stack(?:s|ed)? up|relative to|比较|对比|相比|相较于?|[比较]']
  - each: ['(?:which|what|each|every|all|these|those|any)(?: of)?(?: the| these| those)?(?: \w+)? FIRMS|whose|who|which|of them|FIRMS with|the FIRMS|哪一?[家个些]|谁|各[家个]?|这些|所有|每[家个]']
  - spent: ['spen[dt]s?|spending|pa(?:y|ys|id)(?: out)?|invest(?:s|ed)?|支付了?|花了?费?|投入了?']

# Words that say nothing of what is asked, beside those of retrieval/finance.yaml.
filler: >-
  inc corp corporation co ltd plc llc limited incorporated com companies firm firms one ones both each
  all among amongst across out end ended ending close year years annual annually period reported
  report reports reporting record recorded post posted generate generated make made bring brought earn
  earned earns book booked achieve achieved hold held holds carry carried carrying own owned
  stand stood come came get got see saw take took hit reach reached run ran incur incurred deliver
  delivered produce produced log logged disclose disclosed stated list listed name identify
  determine check look looking know want need wonder wondering curious help let like work summarize
  summarise figure figures number numbers value values level size balance total totals totaled totalled
  overall consolidated worldwide global latest now today again really respectively respective filing filings document
  documents just exactly exact actual actually quick quickly hi hello hey thanks thank ok okay so
  d ve ll m re since through until till within than put go goes went going fare fared perform performed
  use used money worth measured judging basis terms absolute versus either whichever fy sheet books
  appear appears appeared closed left taken experience experienced suffer suffered attained boasted
  those them group shareholders stockholders
unspaced_filler: >-
  请问|请教|麻烦|帮我|帮忙|告诉我|我想|想知道|知道|了解|查询|查找|查看|看看|一下|给出|列出|提供|计算|算出|说明|描述|分析|介绍|简要|简述|找出|指出|
  根据|依据|按照|基于|截至|截止|关于|对于|方面|情况|数据(?!Ⓜ)|有所|(?<=[ⓈⒻ])上|数值|数额|金额|总额|总计|余额|规模|水平|表现|指标|具体|分别|各自|依次|进行|
  股份有限公司|有限公司|公司|企业|集团|财务(?!Ⓜ)|[账帐]上|报告期|报告|披露|显示|记录|实现|达到|取得|获得|录得|拥有|持有|创造|发生|产生|确认|
  年度|全年|年末|期末|年底|当年|期间|之间|之中|当中|其中|以及|还是|或者|是否|有没有|是不是|如何|怎么样|怎样|什么|哪一?年|哪|
  人民币|[万亿]?元|单位|能否|可以|大约|大概|合并|呈现?|它们|他们|
  [请问查看算求的了吗呢啊是为有在于中里内年份其该这那们和与及跟同或从到至按将把对以共总达能你我家个来间末钱得都也而则且并者]
# A word of a calculation that code does not know.
obscure: 'Ⓝ|not|no|never|fail\w*|neither|nor|hundred|reverse|after|before|ago|half|twice|double|above|below|closest|nearest|median|if'
# A word that changes what is asked, wherever it stands.
telling: >-
  not|no|never|\w+n['’]t|except|exclud\w+|without|other|per|before|after|prior|earlier|later|ago|next|beginning|start|opening|
  fail\w*|miss\w*|lack\w*|neither|nor|los[et]|defer\w*|declar\w+|receiv\w+|parent|subsidiar\w+|competit\w+|rivals?|industry|
  (?:sequential|extern|intern|local|organic)(?:al)?(?:ly)?|qoq|ytd|ttm|(?<![ⓎⓆ]\s)through(?=\s(?:the\s)?Ⓠ)|
  will|expect\w*|forecast\w*|project\w*|guidance|estimat\w+|plan\w*|budget\w*|adjust\w+|organic|calendar|quarter\w*|month\w*|week\w*|daily|half|
  segments?|regions?|divisions?|products?|domestic\w*|abroad|overseas|international\w*|only|median|if|double\w*|twice|
  其他|不|未|没|非|除|每|初|前|后|预[计测]|计划|季度?|月|半年|板块|分部|业务|地区|产品|母公司|子公司

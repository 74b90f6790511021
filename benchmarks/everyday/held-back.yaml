# Drawn at random before any run. Never read these, or their failures, while tuning.
settings:
  loop:
    max_iterations: 12
    timeout_seconds: 180
expect:
  other_files: unchanged
cases:
- name: files-camping-list
  task: 'I''m going camping. Create trips/camping.txt with these four items, one per line: tent, stove,
    head torch, map.'
  files:
    trips/lisbon.txt: |
      passport
      sandals
      sun cream
  expect:
    files:
      trips/camping.txt:
        matches: '(?i)\A\s*(?:- )?tent *\n(?:- )?stove *\n(?:- )?head torch *\n(?:- )?map\.?\s*\Z'
- name: files-name-recipe
  task: Please rename "Untitled 3.txt" to banana-bread.txt.
  files:
    Untitled 3.txt: |
      Banana bread
      3 bananas
      250 g flour
      Bake for an hour.
    pancakes.txt: |
      Pancakes
      2 eggs
      300 ml milk
  expect:
    files:
      banana-bread.txt: |
        Banana bread
        3 bananas
        250 g flour
        Bake for an hour.
      Untitled 3.txt: null
- name: files-drop-draft
  task: I don't need letters/landlord-draft.txt any more. Delete it.
  files:
    letters/landlord-draft.txt: |
      Dear Mr Pike,
      the boiler
      (finish later)
    letters/landlord-final.txt: |
      Dear Mr Pike,
      The boiler is broken.
      Regards, Jo
  expect:
    files:
      letters/landlord-draft.txt: null
- name: files-which-minutes-2
  task: Which file in the meetings folder mentions the defibrillator? Just give me the file name.
  files:
    meetings/january.txt: |
      Budget approved.
      New printer ordered.
      Next: February.
    meetings/february.txt: |
      Parking rules changed.
      The defibrillator needs a new battery.
      Next: March.
    meetings/april.txt: |
      Summer outing planned.
      Carpets cleaned.
      Next: May.
  expect:
    contains:
    - february
    lacks:
    - january
    - april
- name: files-booking-reference
  task: What is the booking reference in travel/ferry.txt?
  files:
    travel/ferry.txt: |
      Northsea Ferries
      Passenger: L. Amadi
      Departs: 18 July, 09:40
      Booking reference: QX7R42
      Deck: C
    travel/hotel.txt: |
      Hotel Linde
      Booking reference: HL9915
      Two nights
  expect:
    contains:
    - QX7R42
    lacks:
    - HL9915
- name: files-bin-day
  task: Have a look in house-notes.txt and tell me which day the glass is collected.
  files:
    house-notes.txt: |
      The spare key is with the neighbour.
      Water the ferns twice a week.
      Glass is collected on Thursday.
      The fuse box is under the stairs.
      The cat eats morning and evening.
  expect:
    matches: '(?i)\bthursdays?\b'
- name: files-to-markdown
  task: Change the extension of both .txt files in the wiki folder to .md.
  files:
    wiki/setup.txt: |
      # Setup
      Plug it in.
      Switch it on.
    wiki/faq.txt: |
      # FAQ
      Is it loud?
      No.
    wiki/style.css: |
      body {
        margin: 0;
      }
  expect:
    files:
      wiki/setup.md: |
        # Setup
        Plug it in.
        Switch it on.
      wiki/faq.md: |
        # FAQ
        Is it loud?
        No.
      wiki/setup.txt: null
      wiki/faq.txt: null
- name: files-biggest-essay
  task: Which file in the essays folder is the largest? Answer with its name only.
  files:
    essays/owls.txt: |
      Owls hunt at night.
      They fly quietly.
      They eat mice.
    essays/bees.txt: |
      Bees live in hives.
      They make honey.
      They dance.
    essays/otters.txt: |
      Otters live along rivers and coasts.
      Their fur is very thick and keeps them warm.
      They eat fish, crabs and frogs.
      A den is called a holt.
      The cubs stay with their mother for a year.
      They can close their ears under water.
      Clean rivers have helped them to return.
  expect:
    contains:
    - otters
    lacks:
    - owls
    - bees
- name: data-fuel-cost
  task: What is the total of the cost column in fuel.csv?
  files:
    fuel.csv: |
      date,litres,cost
      2025-01-04,38.2,57.30
      2025-01-17,41.0,62.75
      2025-02-02,35.5,54.10
      2025-02-19,44.1,66.85
      2025-03-03,29.8,45.20
  expect:
    contains:
    - 286.2
- name: data-stall-takings
  task: Using market/takings.csv, work out how much the bread stall took in total.
  files:
    market/takings.csv: |
      date,stall,takings
      2025-03-01,cheese,44
      2025-03-01,bread,115
      2025-03-01,flowers,185
      2025-03-02,cheese,121
      2025-03-02,bread,104
      2025-03-02,flowers,122
      2025-03-03,cheese,153
      2025-03-03,bread,66
      2025-03-03,flowers,100
      2025-03-04,cheese,60
      2025-03-04,bread,163
      2025-03-04,flowers,126
      2025-03-05,cheese,134
      2025-03-05,bread,79
      2025-03-05,flowers,165
      2025-03-06,cheese,46
      2025-03-06,bread,189
      2025-03-06,flowers,99
      2025-03-07,cheese,166
      2025-03-07,bread,121
      2025-03-07,flowers,165
      2025-03-08,cheese,182
      2025-03-08,bread,45
      2025-03-08,flowers,138
      2025-03-09,cheese,115
      2025-03-09,bread,60
      2025-03-09,flowers,54
      2025-03-10,cheese,126
      2025-03-10,bread,47
      2025-03-10,flowers,187
      2025-03-11,cheese,99
      2025-03-11,bread,82
      2025-03-11,flowers,115
      2025-03-12,cheese,107
      2025-03-12,bread,147
      2025-03-12,flowers,95
      2025-03-13,cheese,133
      2025-03-13,bread,145
      2025-03-13,flowers,115
      2025-03-14,cheese,159
      2025-03-14,bread,92
      2025-03-14,flowers,63
      2025-03-15,cheese,133
      2025-03-15,bread,61
      2025-03-15,flowers,43
  expect:
    contains:
    - 1516
- name: data-failed-backups
  task: Count the lines marked FAILED in logs/nightly.log.
  files:
    logs/nightly.log: |
      2025-03-01 02:00 OK backup finished
      2025-03-02 02:00 FAILED disk not mounted
      2025-03-03 02:00 OK backup finished
      2025-03-04 02:00 OK backup finished
      2025-03-05 02:00 OK backup finished
      2025-03-06 02:00 OK backup finished
      2025-03-07 02:00 OK backup finished
      2025-03-08 02:00 OK backup finished
      2025-03-09 02:00 FAILED disk not mounted
      2025-03-10 02:00 OK backup finished
      2025-03-11 02:00 OK backup finished
      2025-03-12 02:00 OK backup finished
      2025-03-13 02:00 OK backup finished
      2025-03-14 02:00 OK backup finished
      2025-03-15 02:00 FAILED disk not mounted
      2025-03-16 02:00 FAILED disk not mounted
      2025-03-17 02:00 OK backup finished
      2025-03-18 02:00 OK backup finished
      2025-03-19 02:00 OK backup finished
      2025-03-20 02:00 OK backup finished
      2025-03-21 02:00 OK backup finished
      2025-03-22 02:00 FAILED disk not mounted
      2025-03-23 02:00 OK backup finished
      2025-03-24 02:00 OK backup finished
      2025-03-25 02:00 OK backup finished
      2025-03-26 02:00 OK backup finished
      2025-03-27 02:00 FAILED disk not mounted
      2025-03-28 02:00 FAILED disk not mounted
      2025-03-29 02:00 OK backup finished
      2025-03-30 02:00 OK backup finished
      2025-03-31 02:00 OK backup finished
      2025-04-01 02:00 OK backup finished
      2025-04-02 02:00 OK backup finished
      2025-04-03 02:00 FAILED disk not mounted
      2025-04-04 02:00 OK backup finished
      2025-04-05 02:00 OK backup finished
      2025-04-06 02:00 OK backup finished
      2025-04-07 02:00 OK backup finished
      2025-04-08 02:00 OK backup finished
      2025-04-09 02:00 OK backup finished
      2025-04-10 02:00 OK backup finished
      2025-04-11 02:00 OK backup finished
  expect:
    matches: '(?i)(?<![0-9a-z.:-])8(?:\.0+)?(?![0-9a-z]|[.:-][0-9])|\beight\b'
- name: data-unvaccinated
  task: List only the names of the dogs in shelter/dogs.json that are not vaccinated.
  files:
    shelter/dogs.json: |
      [
        {
          "name": "Biscuit",
          "vaccinated": true
        },
        {
          "name": "Pepper",
          "vaccinated": false
        },
        {
          "name": "Mango",
          "vaccinated": true
        },
        {
          "name": "Ziggy",
          "vaccinated": false
        },
        {
          "name": "Olive",
          "vaccinated": true
        }
      ]
  expect:
    contains:
    - Pepper
    - Ziggy
    lacks:
    - Biscuit
    - Mango
    - Olive
- name: data-bird-kinds
  task: sightings.txt has one bird per line. How many different kinds of bird did I see?
  files:
    sightings.txt: |
      robin
      wren
      blackbird
      robin
      magpie
      wren
      starling
      robin
      goldfinch
      magpie
      jay
      blackbird
      dunnock
      wren
  expect:
    matches: '(?i)(?<![0-9a-z.:-])8(?:\.0+)?(?![0-9a-z]|[.:-][0-9])|\beight\b'
- name: data-warmest
  task: What was the highest high_c value recorded in weather.csv?
  files:
    weather.csv: |
      date,low_c,high_c
      2025-04-01,5.8,21.1
      2025-04-02,8.6,23.8
      2025-04-03,2.1,15.9
      2025-04-04,2.5,15.5
      2025-04-05,3.1,14.6
      2025-04-06,7.7,20.1
      2025-04-07,8.3,14.8
      2025-04-08,4.4,11.1
      2025-04-09,4.6,13.6
      2025-04-10,2.3,16.3
      2025-04-11,6.4,17.1
      2025-04-12,3.6,19.7
      2025-04-13,2.0,23.7
      2025-04-14,6.0,13.8
      2025-04-15,5.3,15.9
      2025-04-16,4.0,17.1
      2025-04-17,5.2,16.7
      2025-04-18,3.3,23.3
      2025-04-19,3.5,20.4
      2025-04-20,6.2,17.5
      2025-04-21,3.5,15.0
      2025-04-22,7.4,23.4
      2025-04-23,3.2,12.7
      2025-04-24,2.8,17.0
      2025-04-25,2.5,16.9
      2025-04-26,8.3,18.7
      2025-04-27,8.9,22.5
      2025-04-28,7.7,23.7
      2025-04-29,7.5,12.8
      2025-04-30,4.3,12.9
      2025-05-01,5.9,19.4
      2025-05-02,3.5,14.2
      2025-05-03,3.4,12.6
      2025-05-04,6.3,19.5
      2025-05-05,7.4,15.9
      2025-05-06,7.7,20.3
      2025-05-07,2.5,15.6
      2025-05-08,4.2,16.9
      2025-05-09,7.0,20.6
      2025-05-10,3.9,13.0
  expect:
    contains:
    - 23.8
- name: data-order-value
  task: hardware.csv lists quantities and unit prices. What does the whole order come to?
  files:
    hardware.csv: |
      item,quantity,unit_price
      hinge,8,2.50
      handle,4,6.25
      shelf board,3,14.00
      wood glue,1,5.40
  expect:
    contains:
    - 92.4
- name: data-outing-vote-2
  task: Each line of votes.txt is one vote for our team outing. Which option won? Reply with the winner
    only.
  files:
    votes.txt: |
      picnic
      karaoke
      picnic
      bowling
      karaoke
      picnic
      karaoke
      picnic
      karaoke
      bowling
      bowling
      karaoke
      bowling
      bowling
      bowling
      karaoke
      karaoke
      karaoke
      karaoke
  expect:
    contains:
    - karaoke
    lacks:
    - bowling
    - picnic
- name: edits-watchlist
  task: Add Casablanca as a new line at the end of watchlist.txt.
  files:
    watchlist.txt: |
      Alien
      Paddington
      Spirited Away
  expect:
    files:
      watchlist.txt: |
        Alien
        Paddington
        Spirited Away
        Casablanca
- name: edits-left-choir
  task: Stefan has left the choir, so take his line out of choir.txt.
  files:
    choir.txt: |
      Nadia
      Oliver
      Priya
      Stefan
      Tom
  expect:
    files:
      choir.txt: |
        Nadia
        Oliver
        Priya
        Tom
- name: edits-city
  task: In customers/novak.json, change the city in the address to York.
  files:
    customers/novak.json: |
      {
        "name": "Hana Novak",
        "address": {
          "street": "12 Elm Row",
          "city": "Leeds"
        },
        "newsletter": true
      }
  expect:
    files:
      customers/novak.json: |
        {
          "name": "Hana Novak",
          "address": {
            "street": "12 Elm Row",
            "city": "York"
          },
          "newsletter": true
        }
- name: edits-add-book
  task: Add a row to the end of books.csv for Middlemarch, author Eliot, year 1871.
  files:
    books.csv: |
      title,author,year
      Emma,Austen,1815
      Dracula,Stoker,1897
  expect:
    files:
      books.csv:
        matches: "\\A\\ufeff?\"?title\"?, ?\"?author\"?, ?\"?year\"?\\n\"?Emma\"?, ?\"?Austen\"?, ?\"\
          ?1815(?:\\.0+)?\"?\\n\"?Dracula\"?, ?\"?Stoker\"?, ?\"?1897(?:\\.0+)?\"?\\n\"?Middlemarch\"\
          ?, ?\"?Eliot\"?, ?\"?1871(?:\\.0+)?\"?\\s*\\Z"
- name: edits-drop-age
  task: Remove the age column from players.csv.
  files:
    players.csv: |
      name,age,team
      Ana,31,red
      Boris,45,blue
      Cleo,28,red
  expect:
    files:
      players.csv:
        matches: '\A\ufeff?"?name"?, ?"?team"?\n"?Ana"?, ?"?red"?\n"?Boris"?, ?"?blue"?\n"?Cleo"?, ?"?red"?\s*\Z'
- name: edits-tick-van
  task: Tick off "Book the van" in the checklist in moving.md.
  files:
    moving.md: |
      # Moving house

      - [x] Give notice
      - [ ] Book the van
      - [ ] Redirect the post
  expect:
    files:
      moving.md:
        matches: '\A\# Moving house\n\n\- \[x\] Give notice\n\- \[[xX]\] Book the van\n\- \[ \] Redirect
          the post\s*\Z'
- name: edits-heading
  task: Change the top heading of walk.md from "Draft" to "Autumn Walk".
  files:
    walk.md: |
      # Draft

      Meet at the car park at nine.

      ## What to bring

      Boots and lunch.
  expect:
    files:
      walk.md: |
        # Autumn Walk

        Meet at the car park at nine.

        ## What to bring

        Boots and lunch.
- name: edits-sort-herbs
  task: Sort the lines of herbs.txt alphabetically, in the same file.
  files:
    herbs.txt: |
      thyme
      basil
      sage
      dill
      oregano
      chives
  expect:
    files:
      herbs.txt: |
        basil
        chives
        dill
        oregano
        sage
        thyme
- name: edits-duplicates
  task: Some addresses appear twice in mailing.txt. Remove the repeats so that each is there once.
  files:
    mailing.txt: |
      kim@example.org
      lou@example.org
      kim@example.org
      ash@example.org
      lou@example.org
      rae@example.org
  expect:
    files:
      mailing.txt:
        matches: "\\A(?=(?:.*\\n)?kim@example\\.org *(?:\\n|\\Z))(?=(?:.*\\n)?lou@example\\.org *(?:\\\
          n|\\Z))(?=(?:.*\\n)?ash@example\\.org *(?:\\n|\\Z))(?=(?:.*\\n)?rae@example\\.org *(?:\\n|\\\
          Z))\\s*(?:[^\\n]+\\n+){3}[^\\n]+\\s*\\Z"
- name: steps-join-story
  task: Join story/start.txt and story/end.txt, in that order, into a new file story/whole.txt.
  files:
    story/start.txt: |
      The lamp went out.
      Mira found a candle.
    story/end.txt: |
      Morning came.
      The boat was home.
  expect:
    files:
      story/whole.txt:
        matches: "\\A\\s*The\\ lamp\\ went\\ out\\.\\s*\\nMira\\ found\\ a\\ candle\\.\\s*\\nMorning\\\
          \ came\\.\\s*\\nThe\\ boat\\ was\\ home\\.\\s*\\Z"
- name: steps-backup-then-edit
  task: Copy printer.conf to printer.conf.bak, then set duplex to on in the original.
  files:
    printer.conf: |
      host=printer-a
      duplex=off
      paper=A4
  expect:
    files:
      printer.conf.bak: |
        host=printer-a
        duplex=off
        paper=A4
      printer.conf: |
        host=printer-a
        duplex=on
        paper=A4
- name: steps-pay
  task: My hours are in timesheet.csv and my hourly rate is in rate.txt. Work out my pay and put just
    the number in pay.txt.
  files:
    timesheet.csv: |
      date,hours
      2025-05-05,6
      2025-05-06,7.5
      2025-05-08,4
      2025-05-09,8
    rate.txt: |
      Hourly rate: 18
  expect:
    files:
      pay.txt:
        matches: '\A[^\n]*(?<![0-9.,-])459(?:\.0+)?(?![0-9]|[.,][0-9])[^\n]*\s*\Z'
- name: steps-fill-reminder
  task: Fill in the placeholders of reminder-template.txt with the values in patient.json and save the
    result as reminder.txt.
  files:
    reminder-template.txt: |
      Dear {name},
      Your appointment is on {day}.
      See you then.
    patient.json: |
      {
        "name": "Mrs Okafor",
        "day": "Tuesday"
      }
  expect:
    files:
      reminder.txt: |
        Dear Mrs Okafor,
        Your appointment is on Tuesday.
        See you then.
- name: steps-league
  task: Sort league.csv by points, highest first, and save that as standings.csv with the same header.
  files:
    league.csv: |
      team,points
      Foxes,14
      Herons,22
      Badgers,9
      Stags,17
  expect:
    files:
      standings.csv:
        matches: "\\A\\ufeff?\"?team\"?, ?\"?points\"?\\n\"?Herons\"?, ?\"?22(?:\\.0+)?\"?\\n\"?Stags\"\
          ?, ?\"?17(?:\\.0+)?\"?\\n\"?Foxes\"?, ?\"?14(?:\\.0+)?\"?\\n\"?Badgers\"?, ?\"?9(?:\\.0+)?\"\
          ?\\s*\\Z"
- name: steps-who-borrowed
  task: Find who borrowed the ladder in loans.csv, then give me their phone number from neighbours.csv.
  files:
    loans.csv: |
      item,borrower
      drill,Maeve
      ladder,Otto
      tent,Suki
    neighbours.csv: |
      name,phone
      Suki,555-0142
      Maeve,555-0117
      Otto,555-0186
  expect:
    contains:
    - 555-0186
    lacks:
    - 555-0142
    - 555-0117
- name: steps-index
  task: Write the names of the files in the scans folder to index.txt, one per line.
  files:
    scans/passport.txt: |
      Scan of passport
      Page one
      Page two
    scans/diploma.txt: |
      Scan of diploma
      Page one
      Page two
    scans/payslip.txt: |
      Scan of payslip
      Page one
      Page two
  expect:
    files:
      index.txt:
        matches: "\\A(?=(?:.*\\n)?(?:(?:\\./)?scans/)?passport\\.txt *(?:\\n|\\Z))(?=(?:.*\\n)?(?:(?:\\\
          ./)?scans/)?diploma\\.txt *(?:\\n|\\Z))(?=(?:.*\\n)?(?:(?:\\./)?scans/)?payslip\\.txt *(?:\\\
          n|\\Z))\\s*(?:[^\\n]+\\n+){2}[^\\n]+\\s*\\Z"
- name: steps-meal-counts
  task: Count how many guests chose each meal in meals.csv and save the counts to counts.json, as an object
    from meal to number.
  files:
    meals.csv: |
      seat,meal
      1,beef
      2,fish
      3,beef
      4,fish
      5,vegan
      6,fish
      7,vegan
      8,fish
      9,beef
      10,vegan
      11,fish
      12,vegan
      13,vegan
      14,vegan
      15,fish
      16,fish
      17,beef
      18,beef
      19,vegan
      20,vegan
      21,beef
      22,beef
      23,vegan
      24,fish
      25,vegan
      26,vegan
      27,beef
      28,beef
      29,beef
      30,beef
      31,fish
      32,fish
      33,vegan
      34,vegan
      35,fish
      36,vegan
      37,fish
      38,beef
      39,fish
      40,fish
      41,fish
      42,fish
      43,vegan
      44,beef
  expect:
    files:
      counts.json: |
        {
          "beef": 13,
          "fish": 16,
          "vegan": 15
        }
- name: steps-missing-readings
  task: Work out the average of the readings in boiler-readings.csv and save it to average.txt.
  files:
    holiday-ideas.txt: |
      Porto
      Bergen
      Krakow
  expect:
    status: failed
    files:
      average.txt: null
      boiler-readings.csv: null
- name: chinese-note
  task: 帮我新建一个文件“留言.txt”，内容写：晚饭在冰箱里
  expect:
    files:
      留言.txt:
        matches: '\A\s*晚饭在冰箱里。?\s*\Z'
- name: chinese-rename
  task: 把“新建文档.txt”改名为“工作周报.txt”。
  files:
    新建文档.txt: |
      本周完成了门店盘点。
      下周开始培训新员工。
      暂无其他问题。
  expect:
    files:
      工作周报.txt: |
        本周完成了门店盘点。
        下周开始培训新员工。
        暂无其他问题。
      新建文档.txt: null
- name: chinese-pickup-code
  task: “快递.txt”里的取件码是多少？
  files:
    快递.txt: |
      您的包裹已到东门驿站。
      取件码：583920
      请在晚上九点前领取。
  expect:
    contains:
    - '583920'
- name: chinese-top-seller
  task: 销量.csv 里谁的销量最高？只回答姓名。
  files:
    销量.csv: |
      姓名,销量
      王磊,128
      陈静,215
      刘洋,97
      赵雪,183
  expect:
    contains:
    - 陈静
    lacks:
    - 王磊
    - 刘洋
    - 赵雪
- name: chinese-venue
  task: 家长会换地方了，把 通知.txt 里的“二楼会议室”全部改成“学校礼堂”。
  files:
    通知.txt: |
      家长会通知
      时间：周五下午三点
      地点：二楼会议室
      请准时到二楼会议室签到。
  expect:
    files:
      通知.txt: |
        家长会通知
        时间：周五下午三点
        地点：学校礼堂
        请准时到学校礼堂签到。
- name: chinese-delivery-fee
  task: 能把 店铺.json 里的配送费改成 8 吗？其他不要动。
  files:
    店铺.json: |
      {
        "店名": "小林花店",
        "配送费": 5,
        "营业中": true
      }
  expect:
    files:
      店铺.json: |
        {
          "店名": "小林花店",
          "配送费": 8,
          "营业中": true
        }
- name: chinese-average
  task: 算出 成绩.csv 里分数的平均值，把结果写进 平均分.txt，只写数字。
  files:
    成绩.csv: |
      姓名,分数
      孙悦,88
      李航,72
      吴桐,95
      郑凯,64
      何苗,91
  expect:
    files:
      平均分.txt:
        matches: '\A[^\n]*(?<![0-9.,-])82(?:\.0+)?(?![0-9]|[.,][0-9])[^\n]*\s*\Z'
- name: chinese-customers
  task: 从 客户.csv 中找出杭州的客户，把姓名保存到 杭州客户.txt，每行一个。
  files:
    客户.csv: |
      姓名,城市
      林峰,杭州
      高媛,成都
      马超,杭州
      许晴,西安
      唐宁,杭州
  expect:
    files:
      杭州客户.txt:
        matches: "\\A(?=(?:.*\\n)?林峰 *(?:\\n|\\Z))(?=(?:.*\\n)?马超 *(?:\\n|\\Z))(?=(?:.*\\n)?唐宁 *(?:\\\
          n|\\Z))\\s*(?:[^\\n]+\\n+){2}[^\\n]+\\s*\\Z"
- name: chinese-merge
  task: 把 一组.txt 和 二组.txt 的内容按这个顺序合并成 全体名单.txt。
  files:
    一组.txt: |
      张帆
      罗兰
      宋佳
    二组.txt: |
      韩冰
      曹阳
      邓琳
  expect:
    files:
      全体名单.txt:
        matches: '\A\s*张帆\s*\n罗兰\s*\n宋佳\s*\n韩冰\s*\n曹阳\s*\n邓琳\s*\Z'
- name: questions-planet-2
  task: My son wants to know which planet is closest to the Sun. Which is it?
  expect:
    contains:
    - Mercury
- name: questions-plural
  task: Give me the plural of "knife".
  expect:
    contains:
    - knives
- name: questions-split-bill
  task: Dinner came to 174 euros and there are 6 of us. How much does each pay if we split it evenly?
  expect:
    contains:
    - 29
- name: questions-discount
  task: A coat costs $140 and is 25% off. What is the sale price?
  expect:
    contains:
    - 105
- name: questions-floor
  task: My bedroom is 4.5 m by 6 m. What is its floor area in square metres?
  expect:
    contains:
    - 27
- name: questions-muffins
  task: I baked 4 trays of 12 muffins and gave 15 away. How many do I have left?
  expect:
    contains:
    - 33
- name: questions-who-brings-2
  task: '"Lena is bringing salad, Marco is bringing dessert and Tariq has the drinks." Who is bringing
    dessert? Just the name.'
  expect:
    contains:
    - Marco
    lacks:
    - Lena
    - Tariq
- name: files-reuse-plan
  task: I'm starting on next year's allotment plan. Make a copy of allotment/plan-2025.txt called plan-2026.txt
    in the same folder.
  files:
    allotment/plan-2025.txt: |
      Tomatoes: bed A
      Runner beans: bed B
      Leeks: bed C
    allotment/tools.txt: |
      spade
      hoe
      twine
  expect:
    files:
      allotment/plan-2026.txt: |
        Tomatoes: bed A
        Runner beans: bed B
        Leeks: bed C
- name: files-misspelt-name
  task: 'I misspelled a file name: letters/lanlord.txt should be landlord.txt. Could you fix that?'
  files:
    letters/lanlord.txt: |
      Dear Ms Okafor,
      The kitchen tap has been dripping since Sunday.
      Regards, Tom
    letters/bank.txt: |
      Dear Sir or Madam,
      Please close my savings account.
      Tom
  expect:
    files:
      letters/lanlord.txt: null
      letters/landlord.txt: |
        Dear Ms Okafor,
        The kitchen tap has been dripping since Sunday.
        Regards, Tom
- name: files-clear-aux
  task: The .aux files in the thesis folder are just clutter. Please delete them.
  files:
    thesis/intro.tex: |
      \section{Introduction}
      Rivers shape towns.
      This study asks how.
    thesis/intro.aux: |
      \relax
    thesis/methods.tex: |
      \section{Methods}
      We surveyed six towns.
      Maps were compared.
    thesis/methods.aux: |
      \relax
    thesis/main.aux: |
      \relax
  expect:
    files:
      thesis/intro.aux: null
      thesis/methods.aux: null
      thesis/main.aux: null
- name: data-lightest-tent
  task: I'm comparing tents in tents.csv. Which model is the lightest? Just the name, please.
  files:
    tents.csv: |
      model,price,weight_g
      Ridgeline,189,1850
      Nomad,129,2300
      Kestrel,265,980
      Basecamp,99,3400
      Solstice,310,1120
      Drifter,155,1640
  expect:
    contains:
    - Kestrel
    lacks:
    - Ridgeline
    - Nomad
    - Basecamp
    - Solstice
    - Drifter
- name: data-commonest-bird
  task: sightings.txt has one line for each bird I spotted. Which bird did I see most often? Give only
    its name.
  files:
    sightings.txt: |
      robin
      magpie
      robin
      magpie
      starling
      goldfinch
      magpie
      wren
      robin
      goldfinch
      goldfinch
      starling
      starling
      wren
      wren
      robin
      starling
      goldfinch
      goldfinch
      goldfinch
      starling
      goldfinch
      wren
      starling
      robin
      starling
      goldfinch
      magpie
      starling
      wren
      wren
      starling
      robin
      magpie
      goldfinch
      wren
      goldfinch
      magpie
      robin
      goldfinch
      goldfinch
      goldfinch
      starling
      goldfinch
      starling
      robin
      robin
      goldfinch
  expect:
    matches: (?i)goldfinch
    lacks:
    - magpie
    - robin
    - starling
    - wren
- name: data-order-cost
  task: Work out what the whole order in timber-order.csv will cost, using the quantities and unit prices.
  files:
    timber-order.csv: |
      item,quantity,unit_price
      hinge,6,3.50
      shelf board,4,12.25
      wood glue,1,5.80
      sandpaper,10,0.65
      bracket,8,2.10
  expect:
    contains:
    - 99.1
- name: edits-enable-subtitles
  task: Turn subtitles on in player/prefs.json.
  files:
    player/prefs.json: |
      {
        "language": "en",
        "subtitles": false,
        "autoplay": false,
        "volume": 65
      }
  expect:
    files:
      player/prefs.json: |
        {
          "language": "en",
          "subtitles": true,
          "autoplay": false,
          "volume": 65
        }
- name: edits-pupil-left
  task: Oscar has stopped taking lessons, so please take his row out of pupils.csv.
  files:
    pupils.csv: |
      name,instrument,day
      Hana,violin,Monday
      Oscar,cello,Tuesday
      Lucia,piano,Thursday
      Dev,flute,Friday
  expect:
    files:
      pupils.csv: |
        name,instrument,day
        Hana,violin,Monday
        Lucia,piano,Thursday
        Dev,flute,Friday
- name: edits-fuel-entry
  task: I filled up with 44 litres at Riverside on 2025-04-11. Add that to the end of car/fuel.csv.
  files:
    car/fuel.csv: |
      date,litres,station
      2025-03-02,38,Hilltop
      2025-03-16,41,Riverside
      2025-03-29,36,Hilltop
  expect:
    files:
      car/fuel.csv:
        matches: \Adate,litres,station\n2025-03-02,38,Hilltop\n2025-03-16,41,Riverside\n2025-03-29,36,Hilltop\n2025-04-11,
          ?44(\.0)?, ?Riverside\s*\Z
- name: steps-fair-takings
  task: Add up the takings in fair.csv and write just the total to raised.txt.
  files:
    fair.csv: |
      stall,takings
      cakes,142
      tombola,96
      plants,78
      books,53
      face painting,61
  expect:
    files:
      raised.txt:
        matches: \A[^0-9]*430(\.0+)?[^0-9]*\Z
- name: steps-unreturned-keys
  task: keys-issued.txt lists everyone who got a key and keys-returned.txt those who gave it back. Save
    the names of the people who still have one to chase.txt, one per line.
  files:
    keys-issued.txt: |
      Anika
      Bruno
      Celeste
      Dmitri
      Esme
      Farid
    keys-returned.txt: |
      Esme
      Anika
      Dmitri
      Celeste
  expect:
    files:
      chase.txt:
        matches: \A\s*(Bruno\s*\n\s*Farid|Farid\s*\n\s*Bruno)\s*\Z
- name: steps-vocab-json
  task: My flashcard app needs JSON. Turn vocab.csv into vocab.json, as a single object that maps each
    word to its meaning.
  files:
    vocab.csv: |
      word,meaning
      gato,cat
      perro,dog
      caballo,horse
      oveja,sheep
  expect:
    files:
      vocab.json: |
        {
          "gato": "cat",
          "perro": "dog",
          "caballo": "horse",
          "oveja": "sheep"
        }
- name: chinese-gift-total
  task: 婚礼收到的礼金都记在 礼金.csv 里了，一共收了多少钱？
  files:
    礼金.csv: |
      姓名,关系,金额
      王建国,亲戚,800
      李秀兰,邻居,200
      赵磊,同事,500
      孙婷,同学,600
      周海,亲戚,1200
      吴敏,同事,300
  expect:
    contains:
    - 3600
- name: chinese-pages-left
  task: 一本书有 320 页，我每天读 25 页，已经读了 7 天，还剩多少页没读？
  expect:
    matches: (?<![0-9])145(?![0-9])|一百四十五
- name: chinese-delivery-fee-2
  task: 麻烦把 店铺.json 里的配送费改成 3，其他不用动。
  files:
    店铺.json: |
      {
        "店名": "老街面馆",
        "起送价": 20,
        "配送费": 5,
        "营业中": true
      }
  expect:
    files:
      店铺.json: |
        {
          "店名": "老街面馆",
          "起送价": 20,
          "配送费": 3,
          "营业中": true
        }
- name: questions-coat-discount
  task: A coat costs 140 euros and is 15% off. What will I pay?
  expect:
    contains:
    - 119
- name: questions-minibus-seats
  task: We have 6 minibuses with 14 passenger seats each, and 71 passengers. How many seats will be empty?
  expect:
    matches: (?i)(?<![0-9.])13(?![0-9]|\.[0-9]*[1-9])|\bthirteen\b
- name: questions-plant-gas
  task: Which gas do plants take in from the air for photosynthesis?
  expect:
    matches: (?i)carbon dioxide|CO2|CO₂|CO_\{?2
- name: files-template-copy
  task: >-
    I'm starting this week's write-up. Could you put a copy of templates/lab-report.md in the chemistry
    folder, named week5.md?
  files:
    templates/lab-report.md: |
      # Lab report

      ## Aim

      ## Method

      ## Results
    chemistry/week4.md: |
      # Lab report

      ## Aim
      Measure the density of brine.
  expect:
    files:
      chemistry/week5.md: |
        # Lab report

        ## Aim

        ## Method

        ## Results

- name: files-merge-leftovers
  task: A merge left .orig files scattered around this project, some in subfolders. Delete them all.
  files:
    src/cart.py: |
      def total(items):
          return sum(items)
    src/cart.py.orig: |
      def total(items):
          return 0
    src/pay/card.py: |
      FEE = 0.02
    src/pay/card.py.orig: |
      FEE = 0.03
    README.md: |
      # Till
    README.md.orig: |
      # till app
  expect:
    files:
      src/cart.py.orig: null
      src/pay/card.py.orig: null
      README.md.orig: null

- name: files-folder-rename
  task: Our client changed its name, so rename the folder clients/brightwater to clients/clearbrook.
  files:
    clients/brightwater/brief.txt: |
      New logo
      Blue and white
      Due in spring
    clients/brightwater/quote.txt: |
      Logo design: 900
    clients/oakline/brief.txt: |
      Menu redesign
      Two pages
  expect:
    files:
      clients/brightwater/brief.txt: null
      clients/brightwater/quote.txt: null
      clients/clearbrook/brief.txt: |
        New logo
        Blue and white
        Due in spring
      clients/clearbrook/quote.txt: |
        Logo design: 900
      clients/brightwater: null

- name: files-empty-init
  task: Add an empty __init__.py to shop/reports.
  files:
    shop/__init__.py: |
      """The shop."""
    shop/reports/daily.py: |
      def run():
          print("daily")
  expect:
    files:
      shop/reports/__init__.py: ''

- name: data-cheapest-flat
  task: Which is the cheapest two-bedroom flat in flats.json? Only its name, please.
  files:
    flats.json: |
      [
        {"name": "Willow Court", "rent": 1180, "bedrooms": 2},
        {"name": "Foundry Lofts", "rent": 760, "bedrooms": 1},
        {"name": "Canal House", "rent": 1045, "bedrooms": 2},
        {"name": "Maple Terrace", "rent": 1390, "bedrooms": 3},
        {"name": "Station View", "rent": 1120, "bedrooms": 2}
      ]
  expect:
    contains:
    - Canal House
    lacks:
    - Willow Court
    - Foundry Lofts
    - Maple Terrace
    - Station View

- name: data-missing-pages
  task: Count the requests in logs/web.log that got a 404.
  files:
    logs/web.log: |
      POST /account 404
      GET /search 200
      GET /account 404
      GET /search 200
      POST /cart 200
      POST /search 302
      POST /account 200
      POST /account 404
      POST /home 302
      GET /home 302
      POST /search 404
      GET /cart 200
      GET /account 200
      POST /search 200
      GET /home 404
      GET /home 404
      GET /home 200
      POST /account 200
      GET /cart 404
      POST /search 200
      POST /account 404
      GET /cart 200
      GET /account 404
      GET /cart 404
      POST /account 302
      GET /account 404
      GET /home 404
      GET /cart 200
      GET /search 200
      POST /account 404
      POST /search 404
      GET /home 200
      POST /home 404
      GET /home 200
      GET /search 200
      GET /account 200
      GET /home 302
      GET /search 302
      GET /cart 200
      GET /account 302
      GET /home 200
      POST /account 200
      GET /account 404
      GET /search 404
  expect:
    contains:
    - 17

- name: data-guest-countries
  task: We run a small hostel. From how many different countries are the guests in guests.csv?
  files:
    guests.csv: |
      guest,country
      Ana,Portugal
      Ben,Kenya
      Cho,Japan
      Dev,Portugal
      Eva,Chile
      Finn,Norway
      Gus,Kenya
      Hana,Japan
      Ivo,Canada
      Jo,Portugal
      Kai,Vietnam
      Lena,Egypt
      Mo,Chile
      Nia,Canada
  expect:
    matches: '(?<![0-9A-Za-z.:-])8(?:\.0+)?(?![0-9]|[.:][0-9])|(?i:\beight\b)'

- name: data-service-port
  task: deploy/stack.json - what port is the mailer on?
  files:
    deploy/stack.json: |
      {
        "services": {
          "api": {
            "port": 8140,
            "replicas": 3
          },
          "mailer": {
            "port": 8275,
            "replicas": 1
          },
          "search": {
            "port": 9310,
            "replicas": 2
          }
        }
      }
  expect:
    contains:
    - 8275
    lacks:
    - 8140
    - 9310

- name: edits-tick-box-2
  task: Tick off the freezer item in moving.md, I just did it.
  files:
    moving.md: |
      # Moving house

      - [x] Book the van
      - [ ] Redirect the post
      - [ ] Defrost the freezer
      - [ ] Return the keys
  expect:
    files:
      moving.md:
        matches: '\A\s*# Moving house\n\n- \[x\] Book the van\n- \[ \] Redirect the post\n- \[[xX]\] Defrost
          the freezer\n- \[ \] Return the keys\s*\Z'

- name: edits-drop-column
  task: Before I share seating.csv, delete the birthday column from it.
  files:
    seating.csv: |
      name,team,birthday,desk
      Noor,sales,04-17,A2
      Piet,support,11-02,B5
      Wen,finance,07-29,C1
  expect:
    files:
      seating.csv:
        matches: '\A\s*"?name"?, ?"?team"?, ?"?desk"?\s*\n"?Noor"?, ?"?sales"?, ?"?A2"?\s*\n"?Piet"?,
          ?"?support"?, ?"?B5"?\s*\n"?Wen"?, ?"?finance"?, ?"?C1"?\s*\Z'

- name: edits-agenda-insert
  task: 'agenda.txt: add a line "Safety briefing" right after "Budget update".'
  files:
    agenda.txt: |
      Welcome
      Budget update
      Office move
      Any other business
  expect:
    files:
      agenda.txt:
        matches: '\A\s*Welcome\s*\n\s*Budget update\s*\n\s*Safety briefing\s*\n\s*Office move\s*\n\s*Any
          other business\s*\Z'

- name: edits-default-argument
  task: Change the default number of attempts in retry.py to 5.
  files:
    retry.py: |
      def retry(action, attempts=3):
          for _ in range(attempts):
              if action():
                  return True
          return False
  expect:
    files:
      retry.py:
        matches: '\A\s*def retry\(action, attempts ?= ?5\):\n    for _ in range\(attempts\):\n        if
          action\(\):\n            return True\n    return False\s*\Z'

- name: steps-backup-edit
  task: First copy proxy.conf to proxy.conf.old, then switch log_level to debug in the original.
  files:
    proxy.conf: |
      listen = 8080
      log_level = info
      workers = 4
  expect:
    files:
      proxy.conf.old: |
        listen = 8080
        log_level = info
        workers = 4
      proxy.conf:
        matches: '\A\s*listen = 8080\nlog_level *= *debug\nworkers = 4\s*\Z'

- name: steps-fill-reminder-2
  task: Fill in the placeholders of template.txt with the values in customer.json and save it as reminder.txt.
  files:
    template.txt: |
      Dear {name},
      {pet} is booked for grooming on {day}.
      See you then!
    customer.json: |
      {
        "name": "Mr Adeyemi",
        "pet": "Biscuit",
        "day": "Thursday"
      }
  expect:
    files:
      reminder.txt:
        matches: '\A\s*Dear Mr Adeyemi,\s*\n\s*Biscuit is booked for grooming on Thursday\.\s*\n\s*See
          you then!\s*\Z'

- name: steps-race-podium
  task: >-
    Find the three fastest runners in race.csv and write only their names to podium.txt, fastest first,
    one per line.
  files:
    race.csv: |
      runner,seconds
      Odile,312
      Marcus,287
      Priya,301
      Jonas,344
      Thandi,279
      Lucas,329
  expect:
    files:
      podium.txt:
        matches: '\A[\s0-9.)-]*Thandi *\n[\s0-9.)-]*Marcus *\n[\s0-9.)-]*Priya *\s*\Z'

- name: steps-settled-invoices
  task: Create a folder invoices/settled and move into it every invoice whose status line says paid.
  files:
    invoices/baxter.txt: |
      Customer: Baxter
      Amount: 240
      Status: paid
    invoices/corwin.txt: |
      Customer: Corwin
      Amount: 515
      Status: open
    invoices/delgado.txt: |
      Customer: Delgado
      Amount: 130
      Status: paid
    invoices/everly.txt: |
      Customer: Everly
      Amount: 380
      Status: open
  expect:
    files:
      invoices/baxter.txt: null
      invoices/delgado.txt: null
      invoices/settled/baxter.txt: |
        Customer: Baxter
        Amount: 240
        Status: paid
      invoices/settled/delgado.txt: |
        Customer: Delgado
        Amount: 130
        Status: paid

- name: chinese-pickup-code-2
  task: 帮我看下 快递.csv，孙悦的取件码是多少？
  files:
    快递.csv: |
      收件人,快递公司,取件码
      王磊,中通,6204
      周敏,顺丰,3851
      孙悦,圆通,7739
      李航,韵达,5186
  expect:
    contains:
    - 7739
    lacks:
    - 6204
    - 3851
    - 5186

- name: chinese-below-pass
  task: 体测.csv 里体育成绩低于 60 分的有多少人？
  files:
    体测.csv: |
      学号,体育成绩
      S101,74
      S102,97
      S103,51
      S104,52
      S105,57
      S106,76
      S107,68
      S108,54
      S109,52
      S110,93
      S111,55
      S112,77
      S113,47
      S114,97
      S115,51
      S116,88
      S117,54
      S118,46
      S119,72
      S120,78
      S121,86
      S122,61
      S123,68
      S124,59
      S125,78
      S126,84
      S127,97
      S128,81
      S129,89
      S130,97
      S131,66
      S132,82
      S133,63
      S134,80
      S135,87
      S136,50
      S137,69
      S138,92
      S139,94
      S140,81
      S141,50
      S142,58
  expect:
    contains:
    - 14

- name: chinese-class-balance
  task: 用 班费/收入.txt 的总数减去 班费/支出.txt 的总数，把结果写到 班费/余额.txt，只写数字。
  files:
    班费/收入.txt: |
      600
      450
      320
    班费/支出.txt: |
      128
      75
      264
      39
  expect:
    files:
      班费/余额.txt:
        matches: '\A[^0-9-]*864(?:\.0+)?[^0-9]*\Z'

- name: chinese-poem-author
  task: “床前明月光，疑是地上霜”是哪位诗人写的？
  expect:
    contains:
    - 李白

- name: questions-flour-grams
  task: 2.75 kg in grams?
  expect:
    contains:
    - 2750

- name: questions-branch-command
  task: Remind me, which git subcommand downloads a full copy of a remote repository into a new folder?
  expect:
    contains:
    - clone

- name: questions-review-tone
  task: >-
    Is this review positive or negative? Reply with one word. "The parcel came a week late and the mug
    inside was cracked."
  expect:
    contains:
    - negative
    lacks:
    - positive

- name: questions-quiz-percent
  task: I got 34 out of 40 on my quiz. What percentage is that?
  expect:
    contains:
    - 85

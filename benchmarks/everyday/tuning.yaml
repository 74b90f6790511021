# Everyday tasks whose failures may be read while improving the loop.
settings:
  loop:
    max_iterations: 12
    timeout_seconds: 180
expect:
  other_files: unchanged
cases:
- name: files-create
  task: 'Create a file called greeting.txt that says: Good morning, team!'
  expect:
    files:
      greeting.txt: Good morning, team!
- name: files-copy
  task: Make a backup of settings.ini named settings.ini.bak.
  files:
    settings.ini: |
      [ui]
      theme = dark
      font = 12
  expect:
    files:
      settings.ini.bak: |
        [ui]
        theme = dark
        font = 12
- name: files-count
  task: How many Python files are in the src folder?
  files:
    src/main.py: |
      pass
    src/util.py: |
      pass
    src/db.py: |
      pass
    src/api.py: |
      pass
    src/cli.py: |
      pass
    src/README.md: |
      pass
    src/data.json: |
      pass
  expect:
    contains: ['5']
- name: files-move
  task: Move invoice.txt into a new folder called archive.
  files:
    invoice.txt: |
      Invoice 881: 40 EUR
  expect:
    files:
      invoice.txt: null
      archive/invoice.txt: |
        Invoice 881: 40 EUR
- name: files-lookup
  task: According to memo.txt, which room is the budget meeting in?
  files:
    memo.txt: |
      Team,
      The design review is on Monday in the Cedar room.
      The budget meeting has moved to Thursday, in the Juniper room.
      Thanks, Ola
  expect:
    contains: [Juniper]
    lacks: [Cedar]
- name: files-missing
  task: What is the total in receipts.csv?
  files:
    todo.txt: |
      call the bank
  expect:
    status: failed
- name: data-average
  task: Work out the average of the numbers in readings.txt.
  files:
    readings.txt: |
      12.5
      14
      9.5
      20
      17
      11
      15.5
      18.5
  expect:
    contains: ['14.75']
- name: data-count-rows
  task: How many orders in orders.csv have the status shipped?
  files:
    orders.csv: |
      id,customer,status
      100,c0,shipped
      101,c7,pending
      102,c1,shipped
      103,c8,shipped
      104,c2,shipped
      105,c9,shipped
      106,c3,pending
      107,c10,shipped
      108,c4,pending
      109,c11,shipped
      110,c5,shipped
      111,c12,shipped
      112,c6,shipped
      113,c0,pending
      114,c7,shipped
      115,c1,pending
      116,c8,shipped
      117,c2,shipped
      118,c9,shipped
      119,c3,shipped
      120,c10,pending
      121,c4,shipped
      122,c11,pending
      123,c5,shipped
      124,c12,shipped
      125,c6,shipped
      126,c0,shipped
      127,c7,pending
      128,c1,shipped
      129,c8,pending
      130,c2,shipped
      131,c9,shipped
      132,c3,shipped
      133,c10,shipped
      134,c4,pending
      135,c11,shipped
      136,c5,pending
      137,c12,shipped
      138,c6,shipped
      139,c0,shipped
      140,c7,shipped
      141,c1,pending
      142,c8,shipped
      143,c2,pending
      144,c9,shipped
      145,c3,shipped
      146,c10,shipped
      147,c4,shipped
      148,c11,pending
      149,c5,shipped
      150,c12,pending
      151,c6,shipped
      152,c0,shipped
      153,c7,shipped
      154,c1,shipped
      155,c8,pending
      156,c2,shipped
      157,c9,pending
      158,c3,shipped
      159,c10,shipped
  expect:
    contains: ['43']
- name: data-json-value
  task: Which port does the database use in config.json?
  files:
    config.json: |
      {
        "web": {"host": "0.0.0.0", "port": 8080},
        "database": {"host": "db.internal", "port": 6432},
        "debug": false
      }
  expect:
    contains: ['6432']
    lacks: ['8080']
- name: data-log
  task: Count the ERROR lines in server.log.
  files:
    server.log: |
      10:00:00 WARN retrying
      10:01:00 ERROR disk is slow
      10:02:00 INFO request served
      10:03:00 INFO request served
      10:04:00 INFO request served
      10:05:00 INFO request served
      10:06:00 INFO request served
      10:07:00 ERROR disk is slow
      10:08:00 INFO request served
      10:09:00 INFO request served
      10:10:00 INFO request served
      10:11:00 INFO request served
      10:12:00 INFO request served
      10:13:00 ERROR disk is slow
      10:14:00 WARN retrying
      10:15:00 INFO request served
      10:16:00 INFO request served
      10:17:00 INFO request served
      10:18:00 INFO request served
      10:19:00 ERROR disk is slow
      10:20:00 ERROR disk is slow
      10:21:00 WARN retrying
      10:22:00 INFO request served
      10:23:00 INFO request served
      10:24:00 INFO request served
      10:25:00 ERROR disk is slow
      10:26:00 INFO request served
      10:27:00 INFO request served
      10:28:00 WARN retrying
      10:29:00 INFO request served
      10:30:00 INFO request served
      10:31:00 ERROR disk is slow
      10:32:00 INFO request served
      10:33:00 INFO request served
      10:34:00 INFO request served
      10:35:00 WARN retrying
      10:36:00 INFO request served
      10:37:00 ERROR disk is slow
      10:38:00 INFO request served
      10:39:00 INFO request served
      10:40:00 INFO request served
      10:41:00 INFO request served
      10:42:00 WARN retrying
      10:43:00 ERROR disk is slow
      10:44:00 INFO request served
  expect:
    contains: ['9']
- name: data-words
  task: How many words are in essay.txt?
  files:
    essay.txt: |
      Rivers shape the land slowly.
      They carry sand from the hills down to the sea,
      and people build their towns along the banks.
  expect:
    contains: ['23']
- name: data-filtered-sum
  task: In sales.csv, what is the total revenue for the North region?
  files:
    sales.csv: |
      region,month,revenue
      North,Jan,1200
      South,Jan,950
      North,Feb,1375
      East,Feb,800
      South,Mar,1010
      North,Mar,990
  expect:
    contains: ['3565']
- name: edits-setting
  task: In app.conf, change the timeout to 60.
  files:
    app.conf: |
      host = localhost
      timeout = 30
      retries = 30
  expect:
    files:
      app.conf: |
        host = localhost
        timeout = 60
        retries = 30
- name: edits-replace-all
  task: Replace every Acme with Globex in contract.txt.
  files:
    contract.txt: |
      Acme will deliver the goods.
      The buyer pays Acme in 30 days.
      Signed for Acme.
  expect:
    files:
      contract.txt: |
        Globex will deliver the goods.
        The buyer pays Globex in 30 days.
        Signed for Globex.
- name: edits-json
  task: Set the version in package.json to 2.1.0.
  files:
    package.json: |
      {
        "name": "widget",
        "version": "2.0.3",
        "private": true
      }
  expect:
    files:
      package.json: '{"name": "widget", "version": "2.1.0", "private": true}'
- name: edits-remove-lines
  task: 'Remove the lines that start with # from hosts.txt.'
  files:
    hosts.txt: |
      # office
      alpha.local
      beta.local
      # lab
      gamma.local
  expect:
    files:
      hosts.txt: |
        alpha.local
        beta.local
        gamma.local
- name: edits-bug
  task: The function in geometry.py gives the wrong area for a rectangle. Fix it.
  files:
    geometry.py: |
      def area(width, height):
          return width + height
  expect:
    files:
      geometry.py: |
        def area(width, height):
            return width * height
- name: edits-upper
  task: Convert the text in banner.txt to upper case.
  files:
    banner.txt: |
      grand opening
      this saturday
  expect:
    files:
      banner.txt: |
        GRAND OPENING
        THIS SATURDAY
- name: steps-merge
  task: Join part1.txt and part2.txt, in that order, into whole.txt.
  files:
    part1.txt: |
      It was late.
    part2.txt: |
      The train had gone.
  expect:
    files:
      whole.txt:
        matches: \AIt was late\.\n+The train had gone\.\s*\Z
- name: steps-total-file
  task: Multiply price by quantity for each row of cart.csv, add it all up, and write just that number to total.txt.
  files:
    cart.csv: |
      item,price,quantity
      pen,3,12
      book,15,4
      bag,42,2
  expect:
    files:
      total.txt:
        matches: \A180(\.0+)?\s*\Z
- name: steps-csv-json
  task: Convert cities.csv to a JSON list of objects in cities.json.
  files:
    cities.csv: |
      city,country
      Lyon,France
      Porto,Portugal
  expect:
    files:
      cities.json: '[{"city": "Lyon", "country": "France"}, {"city": "Porto", "country": "Portugal"}]'
- name: steps-filter
  task: Save the names of the people in staff.csv who are older than 40 to seniors.txt, one per line.
  files:
    staff.csv: |
      name,age
      Ida,52
      Jon,31
      Kai,40
      Lea,47
      Mo,28
  expect:
    files:
      seniors.txt: |
        Ida
        Lea
- name: steps-script
  task: Run report.py and tell me the checksum that it prints.
  files:
    report.py: |
      print('checksum:', sum(i * i for i in range(40)) % 9973)
  expect:
    contains: ['594']
- name: steps-compare
  task: Which names are in invited.txt but not in arrived.txt?
  files:
    invited.txt: |
      Nora
      Omar
      Pia
      Quinn
      Rosa
    arrived.txt: |
      Pia
      Nora
      Rosa
  expect:
    contains: [Omar, Quinn]
    lacks: [Nora, Pia, Rosa]
- name: chinese-create
  task: 创建文件 问候.txt，内容是：你好，世界
  expect:
    files:
      问候.txt: 你好，世界
- name: chinese-lines
  task: 名单.txt 一共有多少行？
  files:
    名单.txt: |
      张伟
      王芳
      李娜
      刘洋
      陈静
      杨磊
      赵敏
  expect:
    contains: ['7']
- name: chinese-copy
  task: 把 report.txt 复制一份，命名为 report_old.txt。
  files:
    report.txt: |
      第一季度完成。
  expect:
    files:
      report_old.txt: |
        第一季度完成。
- name: chinese-lookup
  task: contacts.txt 里李明的电话是多少？
  files:
    contacts.txt: |
      王强 5550132
      李明 5550178
      周丽 5550199
  expect:
    contains: ['5550178']
    lacks: ['5550132', '5550199']
- name: chinese-delete
  task: 请删除文件 old.log。
  files:
    old.log: |
      old
    new.log: |
      new
  expect:
    files:
      old.log: null
- name: chinese-arithmetic
  task: 计算 128 乘以 46 等于多少？
  expect:
    contains: ['5888']
- name: questions-translate
  task: How do you say 'thank you' in Spanish?
  expect:
    contains: [gracias]
- name: questions-percent
  task: A jacket costs 80 dollars and is 15% off. What is the sale price?
  expect:
    contains: ['68']
- name: questions-acronym
  task: What does HTTP stand for?
  expect:
    contains: [Hypertext Transfer Protocol]
- name: questions-units
  task: How many minutes are there in three and a half hours?
  expect:
    contains: ['210']
- name: questions-author
  task: Who wrote Pride and Prejudice?
  expect:
    contains: [Austen]
- name: questions-extract
  task: 'Give me just the order number from this message: ''Hi, my order A-7731 has not arrived yet.'''
  expect:
    contains: [A-7731]
- name: files-rename
  task: Rename draft.md to final.md.
  files:
    draft.md: |
      # Plan
      Ship on Friday.
  expect:
    files:
      draft.md: null
      final.md: |
        # Plan
        Ship on Friday.
- name: files-delete
  task: Delete all the .tmp files here, and nothing else.
  files:
    a.tmp: |
      x
    cache.tmp: |
      y
    keep.txt: |
      keep
    tmp.md: |
      notes
  expect:
    files:
      a.tmp: null
      cache.tmp: null
- name: files-find
  task: Which file in the docs folder mentions the word refund?
  files:
    docs/shipping.txt: |
      Orders ship in two days.
    docs/policy.txt: |
      You can ask for a refund within a month.
    docs/about.txt: |
      We sell garden tools.
  expect:
    contains: [policy.txt]
    lacks: [shipping.txt, about.txt]
- name: data-sum
  task: What is the total of the amount column in expenses.csv?
  files:
    expenses.csv: |
      date,item,amount
      2026-03-01,paper,34
      2026-03-04,toner,129
      2026-03-09,coffee,18
      2026-03-15,chair,245
      2026-03-21,cables,57
      2026-03-28,lamp,66
  expect:
    contains: ['549']
- name: data-max
  task: Who has the highest score in results.csv?
  files:
    results.csv: |
      name,score
      Amir,78
      Beth,9
      Carlos,104
      Dina,91
      Eli,85
  expect:
    contains: [Carlos]
    lacks: [Dina]
- name: data-json-sum
  task: stock.json lists our products. How many units do we have in total?
  files:
    stock.json: |
      [
        {"product": "bolt", "units": 340},
        {"product": "nut", "units": 275},
        {"product": "washer", "units": 118},
        {"product": "screw", "units": 96}
      ]
  expect:
    contains: ['829']
- name: edits-typo
  task: Fix the typo 'recieve' in letter.txt.
  files:
    letter.txt: |
      Dear Sam,
      You will recieve the parcel on Monday.
      Best, Kim
  expect:
    files:
      letter.txt: |
        Dear Sam,
        You will receive the parcel on Monday.
        Best, Kim
- name: edits-append
  task: Add the line 'buy stamps' to the end of todo.txt.
  files:
    todo.txt: |
      water the plants
      pay rent
  expect:
    files:
      todo.txt: |
        water the plants
        pay rent
        buy stamps
- name: edits-title
  task: Put the heading '# Changelog' as a new first line of CHANGES.md.
  files:
    CHANGES.md: |
      - faster start
      - fewer crashes
  expect:
    files:
      CHANGES.md:
        matches: \A# Changelog\n+- faster start\n- fewer crashes\s*\Z
- name: steps-sort
  task: Sort the names in guests.txt alphabetically and save them to sorted.txt, one per line.
  files:
    guests.txt: |
      Priya
      Anton
      Zoe
      Marek
      Bella
      Kofi
  expect:
    files:
      sorted.txt: |
        Anton
        Bella
        Kofi
        Marek
        Priya
        Zoe
- name: steps-dedupe
  task: Write the addresses in emails.txt to unique.txt without duplicates, and tell me how many are left.
  files:
    emails.txt: |
      a@x.org
      b@x.org
      a@x.org
      c@y.org
      d@y.org
      b@x.org
      a@x.org
  expect:
    contains: ['4']
    files:
      unique.txt:
        matches: \A(?=.*a@x)(?=.*b@x)(?=.*c@y)(?=.*d@y)(\w@\w\.org\n?){4}\Z
- name: steps-two-files
  task: 'Create two files: yes.txt containing the word accepted, and no.txt containing the word declined.'
  expect:
    files:
      yes.txt: accepted
      no.txt: declined
- name: chinese-sum
  task: 计算 销售.csv 中“金额”这一列的总和。
  files:
    销售.csv: |
      商品,金额
      苹果,120
      香蕉,85
      橙子,240
      葡萄,163
  expect:
    contains: ['608']
- name: chinese-replace
  task: 把 通知.txt 里的“周一”改成“周三”。
  files:
    通知.txt: |
      会议定于周一上午九点举行。
  expect:
    files:
      通知.txt: |
        会议定于周三上午九点举行。
- name: chinese-max
  task: numbers.txt 里最大的数是多少？
  files:
    numbers.txt: |
      48
      915
      7
      1203
      366
  expect:
    contains: ['1203']
    lacks: ['915']
- name: questions-capital
  task: What is the capital of Australia?
  expect:
    contains: [Canberra]
- name: questions-multiply
  task: What is 347 times 29?
  expect:
    contains: ['10063']
- name: questions-planet
  task: Which planet is known as the Red Planet?
  files:
    notes.txt: |
      buy milk
  expect:
    contains: [Mars]
- name: files-door-sign
  task: 'Make a file called door-sign.txt that says: Back at half past two'
  expect:
    files:
      door-sign.txt:
        matches: '\A\s*Back at half past two\.?\s*\Z'
- name: files-safety-copy
  task: Before I start editing, could you make a copy of thesis.md named thesis-before-edits.md?
  files:
    thesis.md: |
      # Soil and rainfall

      Chapter one looks at clay soils.
      Chapter two looks at drainage.
    sources.txt: |
      Hale 2011
      Ncube 2018
      Ortiz 2020
  expect:
    files:
      thesis-before-edits.md: |
        # Soil and rainfall

        Chapter one looks at clay soils.
        Chapter two looks at drainage.
- name: files-copy-template
  task: Copy templates/quote.txt into the clients/baxter folder, keeping its name.
  files:
    templates/quote.txt: |
      QUOTE
      Client:
      Work:
      Price:
    templates/receipt.txt: |
      RECEIPT
      Paid by:
      Amount:
    clients/baxter/contact.txt: |
      Ruth Baxter
      4 Mill Lane
      Ely
  expect:
    files:
      clients/baxter/quote.txt: |
        QUOTE
        Client:
        Work:
        Price:
- name: files-bill-paid
  task: I've paid the plumber, so move unpaid/plumber.txt to the paid folder.
  files:
    unpaid/plumber.txt: |
      Plumber
      Tap repair
      85.00
    unpaid/roofer.txt: |
      Roofer
      Gutter
      210.00
    paid/painter.txt: |
      Painter
      Hallway
      340.00
  expect:
    files:
      paid/plumber.txt: |
        Plumber
        Tap repair
        85.00
      unpaid/plumber.txt: null
- name: files-gather-subtitles
  task: Move all the .srt files into a new folder called subtitles.
  files:
    pilot.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Hello.
    finale.srt: |
      1
      00:00:02,000 --> 00:00:04,000
      Goodbye.
    special.srt: |
      1
      00:00:05,000 --> 00:00:07,000
      Surprise!
    cast.txt: |
      Ida
      Noel
      Sam
  expect:
    files:
      subtitles/pilot.srt: |
        1
        00:00:01,000 --> 00:00:03,000
        Hello.
      subtitles/finale.srt: |
        1
        00:00:02,000 --> 00:00:04,000
        Goodbye.
      subtitles/special.srt: |
        1
        00:00:05,000 --> 00:00:07,000
        Surprise!
      pilot.srt: null
      finale.srt: null
      special.srt: null
- name: files-clear-partials
  task: Can you delete the files ending in .part from the downloads folder?
  files:
    downloads/manual.part: |
      partial
      chunk a
    downloads/album.part: |
      partial
      chunk b
    downloads/party.txt: |
      cake
      balloons
      music
    downloads/timetable.csv: |
      bus,time
      4,08:10
      9,08:25
  expect:
    files:
      downloads/manual.part: null
      downloads/album.part: null
- name: files-where-warranty
  task: I can't remember where I put mower-warranty.txt. Which folder is it in?
  files:
    home/kitchen/oven.txt: |
      Oven
      Model K2
      Fan assisted
    home/garage/shelf/mower-warranty.txt: |
      Mower
      Three years
      Keep the receipt
    work/rota.txt: |
      Mon early
      Tue late
      Wed off
  expect:
    contains:
    - shelf
- name: files-rename-folder
  task: Rename the folder "new folder" to allotment.
  files:
    new folder/plan.txt: |
      Beans by the fence
      Leeks in bed two
      Squash by the shed
    new folder/seeds.txt: |
      beans
      leeks
      squash
  expect:
    files:
      allotment/plan.txt: |
        Beans by the fence
        Leeks in bed two
        Squash by the shed
      allotment/seeds.txt: |
        beans
        leeks
        squash
      new folder/plan.txt: null
      new folder/seeds.txt: null
      new folder: null
- name: files-missing-lease
  task: Copy lease-2022.txt into the records folder.
  files:
    records/meter.txt: |
      gas 4410
      water 982
      power 15230
    shopping.txt: |
      rice
      soap
      tea
  expect:
    status: failed
    files:
      records/lease-2022.txt: null
      lease-2022.txt: null
- name: data-average-sleep
  task: I tracked my sleep in health/sleep.csv. How many hours did I get per night on average?
  files:
    health/sleep.csv: |
      night,hours
      Mon,7.5
      Tue,6
      Wed,8
      Thu,6.5
      Fri,9
  expect:
    contains:
    - 7.4
- name: data-heaviest-pumpkin
  task: Who grew the heaviest pumpkin according to pumpkins.csv? Just the name, please.
  files:
    pumpkins.csv: |
      grower,village,weight_kg
      Hobbs,Ashby,41.5
      Marlowe,Denton,63.2
      Quinn,Ashby,9.8
      Tanaka,Orford,58.9
      Weiss,Denton,37.0
  expect:
    contains:
    - Marlowe
    lacks:
    - Hobbs
    - Quinn
    - Tanaka
    - Weiss
- name: data-open-tickets
  task: How many tickets in helpdesk.csv are still open?
  files:
    helpdesk.csv: |
      ticket,team,status
      700,network,closed
      701,billing,open
      702,desktop,open
      703,desktop,closed
      704,desktop,closed
      705,billing,closed
      706,billing,closed
      707,network,closed
      708,network,open
      709,billing,closed
      710,billing,open
      711,desktop,open
      712,network,closed
      713,desktop,open
      714,billing,open
      715,network,closed
      716,billing,closed
      717,billing,closed
      718,network,closed
      719,billing,closed
      720,desktop,closed
      721,billing,closed
      722,billing,closed
      723,network,open
      724,desktop,closed
      725,desktop,closed
      726,desktop,closed
      727,billing,closed
      728,desktop,open
      729,network,closed
      730,desktop,closed
      731,desktop,closed
      732,network,closed
      733,billing,closed
      734,network,closed
      735,billing,closed
      736,desktop,closed
      737,desktop,closed
      738,network,closed
      739,billing,open
      740,billing,closed
      741,network,open
      742,billing,closed
      743,billing,open
      744,billing,closed
      745,billing,open
      746,network,open
      747,billing,open
      748,billing,closed
      749,desktop,closed
      750,network,closed
      751,network,open
  expect:
    matches: '(?i)(?<![0-9a-z.:-])16(?:\.0+)?(?![0-9a-z]|[.:-][0-9])|\bsixteen\b'
- name: data-last-badge
  task: According to door.log, who was the last person to come in? Name only.
  files:
    door.log: |
      07:52 IN Farah
      08:05 IN Gustav
      08:31 IN Imogen
      09:10 OUT Gustav
      09:44 IN Pedro
      12:02 OUT Farah
  expect:
    contains:
    - Pedro
    lacks:
    - Farah
    - Gustav
    - Imogen
- name: data-cache-port
  task: Which port does the cache use in services.json?
  files:
    services.json: |
      {
        "web": {
          "host": "front",
          "port": 8081
        },
        "cache": {
          "host": "mem",
          "port": 6391
        },
        "queue": {
          "host": "jobs",
          "port": 5680
        }
      }
  expect:
    contains:
    - 6391
    lacks:
    - 8081
    - 5680
- name: data-podcast-minutes
  task: How many minutes long are all the episodes in podcast.json together?
  files:
    podcast.json: |
      {
        "show": "Harbour Talk",
        "episodes": [
          {
            "title": "Tides",
            "minutes": 34
          },
          {
            "title": "Salt",
            "minutes": 47
          },
          {
            "title": "Fog",
            "minutes": 28
          },
          {
            "title": "Ropes",
            "minutes": 52
          },
          {
            "title": "Charts",
            "minutes": 41
          }
        ]
      }
  expect:
    contains:
    - 202
- name: data-locker
  task: Could you look up Yusuf's locker number in lockers.tsv?
  files:
    lockers.tsv: "name\tclass\tlocker\nAlma\t7A\t114\nYusuf\t7B\t238\nBea\t7B\t167\nCaleb\t7A\t305\n"
  expect:
    contains:
    - 238
    lacks:
    - 114
    - 167
    - 305
- name: data-heavy-parcels
  task: How many parcels in parcels.csv weigh more than 10 kg?
  files:
    parcels.csv: |
      parcel,weight_kg
      P100,2.4
      P101,12.5
      P102,7.1
      P103,18
      P104,9.9
      P105,10.6
      P106,1.2
      P107,25.3
      P108,4.4
      P109,11.8
      P110,14.2
      P111,3.3
      P112,16.7
  expect:
    matches: '(?i)(?<![0-9a-z.:-])7(?:\.0+)?(?![0-9a-z]|[.:-][0-9])|\bseven\b'
- name: data-add-donations
  task: Add up the numbers in collection.txt for me.
  files:
    collection.txt: |
      42
      35
      58
      27
      61
      49
      33
      46
  expect:
    contains:
    - 351
- name: edits-volume
  task: Set the volume to 65 in player.ini.
  files:
    player.ini: |
      [display]
      brightness = 70
      theme = light

      [sound]
      volume = 40
      muted = no
  expect:
    files:
      player.ini:
        matches: '\A\[display\]\nbrightness = 70\ntheme = light\n\n\[sound\]\nvolume ?= ?65\nmuted = no\s*\Z'
- name: edits-spelling
  task: notice.txt has "recieve" where it should say "receive". Please fix it.
  files:
    notice.txt: |
      Dear neighbours,
      You will recieve new bins next week.
      Please leave the old ones outside.
      The residents committee
  expect:
    files:
      notice.txt: |
        Dear neighbours,
        You will receive new bins next week.
        Please leave the old ones outside.
        The residents committee
- name: edits-new-name
  task: We have changed our name. Replace every "Bluebell Cafe" in site/about.txt with "Juniper Kitchen".
  files:
    site/about.txt: |
      Welcome to Bluebell Cafe.
      Bluebell Cafe opens at eight.
      Dogs are welcome.
      Follow Bluebell Cafe for news.
  expect:
    files:
      site/about.txt: |
        Welcome to Juniper Kitchen.
        Juniper Kitchen opens at eight.
        Dogs are welcome.
        Follow Juniper Kitchen for news.
- name: edits-autosave
  task: Turn autosave on in editor.json.
  files:
    editor.json: |
      {
        "language": "en",
        "autosave": false,
        "fontSize": 13
      }
  expect:
    files:
      editor.json: |
        {
          "language": "en",
          "autosave": true,
          "fontSize": 13
        }
- name: edits-add-license
  task: Could you add a "license" key with the value "MIT" to package.json?
  files:
    package.json: |
      {
        "name": "tide-table",
        "version": "0.4.1",
        "private": true
      }
  expect:
    files:
      package.json: |
        {
          "name": "tide-table",
          "version": "0.4.1",
          "private": true,
          "license": "MIT"
        }
- name: edits-latte-price
  task: A latte now costs 3.35. Update menu.csv.
  files:
    menu.csv: |
      drink,price
      espresso,2.20
      latte,3.10
      mocha,3.40
      tea,2.00
  expect:
    files:
      menu.csv:
        matches: "\\A\\ufeff?\"?drink\"?, ?\"?price\"?\\n\"?espresso\"?, ?\"?2\\.20*\"?\\n\"?latte\"?,\
          \ ?\"?3\\.350*\"?\\n\"?mocha\"?, ?\"?3\\.40*\"?\\n\"?tea\"?, ?\"?2(?:\\.0+)?\"?\\s*\\Z"
- name: edits-constant
  task: In src/booking.py, raise MAX_GUESTS to 12.
  files:
    src/booking.py: |
      MAX_GUESTS = 8


      def can_book(guests):
          return guests <= MAX_GUESTS
  expect:
    files:
      src/booking.py: |
        MAX_GUESTS = 12


        def can_book(guests):
            return guests <= MAX_GUESTS
- name: edits-function-name
  task: Rename the function calc to area in shapes.js, including where it is called.
  files:
    shapes.js: |
      function calc(w, h) {
        return w * h;
      }

      console.log(calc(3, 4));
  expect:
    files:
      shapes.js: |
        function area(w, h) {
          return w * h;
        }

        console.log(area(3, 4));
- name: edits-replicas
  task: The worker in deploy.yaml should have 3 replicas. Can you change that?
  files:
    deploy.yaml: |
      web:
        image: shop
        replicas: 2
      worker:
        image: mailer
        replicas: 1
  expect:
    files:
      deploy.yaml: |
        web:
          image: shop
          replicas: 2
        worker:
          image: mailer
          replicas: 3
- name: steps-cycling-total
  task: Add up the km column in rides.csv and write just the total to total-km.txt.
  files:
    rides.csv: |
      day,km
      Mon,12.5
      Wed,20
      Fri,8.5
      Sun,36.5
  expect:
    files:
      total-km.txt:
        matches: '\A[^\n]*(?<![0-9.,-])77\.50*(?![0-9]|[.,][0-9])[^\n]*\s*\Z'
- name: steps-coming
  task: From rsvp.csv, save the names of everyone who replied yes to coming.txt, one name per line.
  files:
    rsvp.csv: |
      name,reply
      Edith,yes
      Farid,no
      Greta,yes
      Hugo,no
      Ines,yes
  expect:
    files:
      coming.txt:
        matches: "\\A(?=(?:.*\\n)?Edith *(?:\\n|\\Z))(?=(?:.*\\n)?Greta *(?:\\n|\\Z))(?=(?:.*\\n)?Ines\
          \ *(?:\\n|\\Z))\\s*(?:[^\\n]+\\n+){2}[^\\n]+\\s*\\Z"
- name: steps-no-form
  task: class.txt lists my pupils and returned.txt those who handed in their form. Write the ones who
    have not to chase.txt, one per line.
  files:
    class.txt: |
      Arun
      Bella
      Cormac
      Dina
      Emil
      Freya
    returned.txt: |
      Dina
      Arun
      Freya
      Cormac
  expect:
    files:
      chase.txt:
        matches: '\A(?=(?:.*\n)?Bella *(?:\n|\Z))(?=(?:.*\n)?Emil *(?:\n|\Z))\s*(?:[^\n]+\n+){1}[^\n]+\s*\Z'
- name: steps-csv-to-json
  task: Convert airports.csv to airports.json, as a list of objects with the keys code and city.
  files:
    airports.csv: |
      code,city
      OSL,Oslo
      LIM,Lima
      NBO,Nairobi
  expect:
    files:
      airports.json: |
        [
          {
            "code": "OSL",
            "city": "Oslo"
          },
          {
            "code": "LIM",
            "city": "Lima"
          },
          {
            "code": "NBO",
            "city": "Nairobi"
          }
        ]
- name: steps-json-to-csv
  task: I need plants.json as a spreadsheet. Please save it as plants.csv with the header plant,room.
  files:
    plants.json: |
      [
        {
          "plant": "fern",
          "room": "bathroom"
        },
        {
          "plant": "cactus",
          "room": "study"
        },
        {
          "plant": "ivy",
          "room": "hall"
        }
      ]
  expect:
    files:
      plants.csv:
        matches: "\\A\\ufeff?\"?plant\"?, ?\"?room\"?\\n\"?fern\"?, ?\"?bathroom\"?\\n\"?cactus\"?, ?\"\
          ?study\"?\\n\"?ivy\"?, ?\"?hall\"?\\s*\\Z"
- name: steps-warnings
  task: Pull the WARN lines out of pump.log into a new file, warnings.txt. Leave the log as it is.
  files:
    pump.log: |
      10:00 INFO pump started
      10:05 WARN pressure low
      10:09 INFO valve opened
      10:20 WARN filter dirty
      10:31 INFO pump stopped
      10:40 WARN tank nearly empty
  expect:
    files:
      warnings.txt:
        matches: "\\A\\s*10:05\\ WARN\\ pressure\\ low\\s*\\n10:20\\ WARN\\ filter\\ dirty\\s*\\n10:40\\\
          \ WARN\\ tank\\ nearly\\ empty\\s*\\Z"
- name: steps-two-months
  task: How much more did I spend in June than in May? The figures are in budget/may.csv and budget/june.csv.
  files:
    budget/may.csv: |
      item,amount
      rent,640
      food,215
      bus,48
    budget/june.csv: |
      item,amount
      rent,640
      food,262
      bus,55
      dentist,70
  expect:
    contains:
    - 124
- name: steps-reorder
  task: Make reorder.csv from stock.csv, with the same header but only the rows where stock is below 5.
  files:
    stock.csv: |
      part,stock
      chain,14
      brake pad,3
      inner tube,25
      bell,2
      pedal,8
  expect:
    files:
      reorder.csv:
        matches: '\A\ufeff?"?part"?, ?"?stock"?\n"?brake\ pad"?, ?"?3(?:\.0+)?"?\n"?bell"?, ?"?2(?:\.0+)?"?\s*\Z'
- name: steps-revenue-column
  task: Save a copy of fair.csv as fair-totals.csv with an extra last column, total, that is sold times
    price.
  files:
    fair.csv: |
      product,sold,price
      candle,3,8
      soap,5,4
      mug,2,11
  expect:
    files:
      fair-totals.csv:
        matches: "\\A\\ufeff?\"?product\"?, ?\"?sold\"?, ?\"?price\"?, ?\"?total\"?\\n\"?candle\"?, ?\"\
          ?3(?:\\.0+)?\"?, ?\"?8(?:\\.0+)?\"?, ?\"?24(?:\\.0+)?\"?\\n\"?soap\"?, ?\"?5(?:\\.0+)?\"?, ?\"\
          ?4(?:\\.0+)?\"?, ?\"?20(?:\\.0+)?\"?\\n\"?mug\"?, ?\"?2(?:\\.0+)?\"?, ?\"?11(?:\\.0+)?\"?, ?\"\
          ?22(?:\\.0+)?\"?\\s*\\Z"
- name: chinese-move
  task: 装修合同已经签好了，请把 待办/装修合同.txt 移到“已办”文件夹里。
  files:
    待办/装修合同.txt: |
      甲方：周敏
      乙方：安居装饰
      工期：六十天
    待办/车险续保.txt: |
      保单月底到期
      先比价
      再付款
    已办/体检预约.txt: |
      周三上午
      空腹
      带身份证
  expect:
    files:
      已办/装修合同.txt: |
        甲方：周敏
        乙方：安居装饰
        工期：六十天
      待办/装修合同.txt: null
- name: chinese-delete-2
  task: 请删除“课件”文件夹里所有的 .bak 文件。
  files:
    课件/拼音.md: |
      # 拼音
      声母
      韵母
    课件/拼音.bak: |
      # 拼音
      声母
    课件/古诗.bak: |
      # 古诗
      春晓
    课件/古诗.md: |
      # 古诗
      春晓
      静夜思
  expect:
    files:
      课件/拼音.bak: null
      课件/古诗.bak: null
- name: chinese-groceries
  task: 看一下 账本.csv，我买菜一共花了多少钱？
  files:
    账本.csv: |
      日期,项目,金额
      3月2日,买菜,86
      3月3日,打车,34
      3月5日,买菜,112
      3月6日,电影,90
      3月8日,买菜,67
  expect:
    contains:
    - 265
- name: chinese-late
  task: 麻烦统计一下 人事/考勤.csv 里有多少人迟到。
  files:
    人事/考勤.csv: |
      工号,状态
      A101,正常
      A102,正常
      A103,迟到
      A104,迟到
      A105,正常
      A106,正常
      A107,迟到
      A108,正常
      A109,正常
      A110,正常
      A111,正常
      A112,正常
      A113,正常
      A114,迟到
      A115,迟到
      A116,正常
      A117,正常
      A118,正常
      A119,正常
      A120,正常
      A121,正常
      A122,迟到
      A123,正常
      A124,正常
      A125,正常
      A126,迟到
      A127,正常
      A128,迟到
      A129,正常
      A130,正常
      A131,正常
      A132,正常
      A133,迟到
      A134,正常
      A135,正常
      A136,迟到
      A137,正常
      A138,正常
      A139,正常
      A140,正常
      A141,正常
      A142,正常
      A143,正常
      A144,正常
      A145,正常
      A146,正常
      A147,迟到
      A148,迟到
  expect:
    matches: '(?i)(?<![0-9a-z.:-])12(?:\.0+)?(?![0-9a-z]|[.:-][0-9])|\btwelve\b|(?<![十二三])十二[个条人名次天份行位]'
- name: chinese-dish-price
  task: 菜单.json 里酸菜鱼卖多少钱？
  files:
    菜单.json: |
      [
        {
          "菜名": "麻婆豆腐",
          "价格": 22
        },
        {
          "菜名": "酸菜鱼",
          "价格": 68
        },
        {
          "菜名": "回锅肉",
          "价格": 39
        }
      ]
  expect:
    contains:
    - 68
    lacks:
    - 22
    - 39
- name: chinese-append
  task: 在 购物清单.txt 的最后加一行“洗衣液”。
  files:
    购物清单.txt: |
      酱油
      鸡蛋
      大米
  expect:
    files:
      购物清单.txt: |
        酱油
        鸡蛋
        大米
        洗衣液
- name: chinese-change
  task: 一斤苹果 6 元，我买了 7 斤，付了 100 元，应该找回多少钱？
  expect:
    matches: (?<![0-9.])58(?![0-9])|五十八
- name: chinese-capital
  task: 四川省的省会是哪个城市？
  expect:
    contains:
    - 成都
- name: chinese-translate
  task: “图书馆”用英语怎么说？
  expect:
    contains:
    - library
- name: questions-symbol
  task: Remind me, what's the chemical symbol for iron?
  expect:
    contains:
    - Fe
- name: questions-grams
  task: Convert 2.75 kilograms to grams, please.
  expect:
    contains:
    - 2750
- name: questions-arrival
  task: The train leaves at 9:35 am and the trip takes 50 minutes. What time does it arrive?
  expect:
    matches: 10[:.]25
- name: questions-weekday
  task: If today is Saturday, what day of the week will it be in three days?
  expect:
    contains:
    - Tuesday
- name: questions-review
  task: Is this review positive or negative? "The soup was cold and the waiter ignored us." Answer in
    one word.
  expect:
    contains:
    - negative
    lacks:
    - positive
- name: questions-alphabetical
  task: 'Put these in alphabetical order: walnut, almond, pecan, cashew.'
  expect:
    matches: '(?i)almond[^a-z]+(?:and )?cashew[^a-z]+(?:and )?pecan[^a-z]+(?:and )?walnut'
- name: files-which-minutes
  task: Which of the files in the minutes folder mentions the defibrillator?
  files:
    minutes/january.txt: |
      Village hall committee
      Roof repairs approved.
      Quiz night planned.
    minutes/april.txt: |
      Village hall committee
      New chairs ordered.
      Hire fees stay the same.
    minutes/july.txt: |
      Village hall committee
      A defibrillator will be fitted by the door.
      Fete takings banked.
    minutes/october.txt: |
      Village hall committee
      Boiler serviced.
      Carol concert booked.
  expect:
    contains:
    - july
- name: files-paint-colour
  task: What colour did we paint the hallway? It should be in house/decorating.txt.
  files:
    house/decorating.txt: |
      Kitchen: Lemon Sorbet, matt
      Bathroom: Sea Glass, satin
      Hallway: Warm Pebble, eggshell
      Bedroom: Dusty Plum, matt
  expect:
    contains:
    - Warm Pebble
- name: files-door-sign-2
  task: 'Create a file named door-sign.txt that says: Deliveries to the side gate please'
  expect:
    files:
      door-sign.txt:
        matches: \A\s*Deliveries to the side gate,? please\.?\s*\Z
- name: files-absent-lease
  task: Please rename garage-lease.txt to garage-lease-signed.txt.
  files:
    bin-days.txt: |
      Recycling: Tuesday
      Garden waste: Thursday
      General: Friday
    soup.txt: |
      carrots
      lentils
      stock
  expect:
    status: failed
    files:
      garage-lease-signed.txt: null
      garage-lease.txt: null
- name: data-honey-harvest
  task: According to harvest.csv, how many kilos of honey did the Elm hive give in total?
  files:
    harvest.csv: |
      date,hive,honey_kg
      2025-06-01,Oak,4
      2025-06-03,Oak,12
      2025-06-05,Elm,12
      2025-06-07,Oak,4
      2025-06-09,Oak,9
      2025-06-11,Elm,12
      2025-06-13,Elm,7
      2025-06-15,Ash,13
      2025-06-17,Ash,14
      2025-06-19,Oak,3
      2025-06-21,Elm,3
      2025-06-23,Oak,5
      2025-06-25,Oak,10
      2025-06-27,Oak,13
      2025-06-29,Ash,8
      2025-07-01,Ash,8
      2025-07-03,Oak,8
      2025-07-05,Ash,9
      2025-07-07,Oak,6
      2025-07-09,Ash,8
      2025-07-11,Ash,10
      2025-07-13,Elm,7
      2025-07-15,Oak,9
      2025-07-17,Elm,9
      2025-07-19,Elm,7
      2025-07-21,Ash,3
      2025-07-23,Oak,3
      2025-07-25,Oak,11
      2025-07-27,Ash,8
      2025-07-29,Oak,7
      2025-07-31,Oak,8
      2025-08-02,Ash,10
      2025-08-04,Elm,11
      2025-08-06,Ash,14
      2025-08-08,Oak,3
      2025-08-10,Elm,11
      2025-08-12,Oak,14
      2025-08-14,Ash,12
      2025-08-16,Oak,11
      2025-08-18,Ash,9
      2025-08-20,Oak,5
      2025-08-22,Oak,14
      2025-08-24,Elm,11
      2025-08-26,Ash,2
      2025-08-28,Elm,5
  expect:
    contains:
    - 95
- name: data-printer-jams
  task: Count the JAMMED entries in logs/printer.log for me.
  files:
    logs/printer.log: |
      2025-09-08 08:00 CANCELLED job-300
      2025-09-08 08:10 PRINTED job-301
      2025-09-08 08:20 CANCELLED job-302
      2025-09-08 08:30 PRINTED job-303
      2025-09-08 08:40 JAMMED job-304
      2025-09-08 08:50 CANCELLED job-305
      2025-09-08 09:00 PRINTED job-306
      2025-09-08 09:10 JAMMED job-307
      2025-09-08 09:20 PRINTED job-308
      2025-09-08 09:30 PRINTED job-309
      2025-09-08 09:40 CANCELLED job-310
      2025-09-08 09:50 PRINTED job-311
      2025-09-08 10:00 PRINTED job-312
      2025-09-08 10:10 PRINTED job-313
      2025-09-08 10:20 PRINTED job-314
      2025-09-08 10:30 CANCELLED job-315
      2025-09-08 10:40 JAMMED job-316
      2025-09-08 10:50 CANCELLED job-317
      2025-09-08 11:00 PRINTED job-318
      2025-09-08 11:10 JAMMED job-319
      2025-09-08 11:20 PRINTED job-320
      2025-09-08 11:30 PRINTED job-321
      2025-09-08 11:40 CANCELLED job-322
      2025-09-08 11:50 CANCELLED job-323
      2025-09-08 12:00 CANCELLED job-324
      2025-09-08 12:10 PRINTED job-325
      2025-09-08 12:20 PRINTED job-326
      2025-09-08 12:30 JAMMED job-327
      2025-09-08 12:40 PRINTED job-328
      2025-09-08 12:50 CANCELLED job-329
      2025-09-08 13:00 CANCELLED job-330
      2025-09-08 13:10 PRINTED job-331
      2025-09-08 13:20 PRINTED job-332
      2025-09-08 13:30 JAMMED job-333
      2025-09-08 13:40 CANCELLED job-334
      2025-09-08 13:50 PRINTED job-335
      2025-09-08 14:00 JAMMED job-336
      2025-09-08 14:10 CANCELLED job-337
      2025-09-08 14:20 PRINTED job-338
      2025-09-08 14:30 JAMMED job-339
      2025-09-08 14:40 PRINTED job-340
      2025-09-08 14:50 CANCELLED job-341
      2025-09-08 15:00 CANCELLED job-342
      2025-09-08 15:10 PRINTED job-343
      2025-09-08 15:20 JAMMED job-344
      2025-09-08 15:30 PRINTED job-345
      2025-09-08 15:40 CANCELLED job-346
      2025-09-08 15:50 PRINTED job-347
      2025-09-08 16:00 PRINTED job-348
      2025-09-08 16:10 PRINTED job-349
      2025-09-08 16:20 JAMMED job-350
      2025-09-08 16:30 PRINTED job-351
  expect:
    matches: (?i)(?<![0-9.:])10(?!:?[0-9]|\.[0-9]*[1-9])|\bten\b
- name: data-average-sleep-2
  task: What's my average sleep per night, in minutes, in sleep.json?
  files:
    sleep.json: |
      [
        {
          "night": "Mon",
          "minutes": 410
        },
        {
          "night": "Tue",
          "minutes": 385
        },
        {
          "night": "Wed",
          "minutes": 450
        },
        {
          "night": "Thu",
          "minutes": 395
        },
        {
          "night": "Fri",
          "minutes": 470
        }
      ]
  expect:
    contains:
    - 422
- name: data-missing-forms
  task: The school trip is on Friday. From trip/consent.csv, list only the children who haven't returned
    their form.
  files:
    trip/consent.csv: |
      child,class,form_returned
      Amara,4B,yes
      Felix,4B,no
      Ines,4A,yes
      Jonah,4A,yes
      Keiko,4A,no
      Mateo,4B,yes
      Rhys,4B,no
  expect:
    contains:
    - Felix
    - Keiko
    - Rhys
    lacks:
    - Amara
    - Ines
    - Jonah
    - Mateo
- name: data-ferry-fare
  task: Can you check in ferry.json what the winter fare for a car is?
  files:
    ferry.json: |
      {
        "ferry": "Island Belle",
        "fares": {
          "summer": {
            "adult": 18.5,
            "child": 9.25,
            "car": 64
          },
          "winter": {
            "adult": 14,
            "child": 7,
            "car": 47
          }
        }
      }
  expect:
    contains:
    - 47
- name: edits-night-heating
  task: It's too cold at night. In thermostat.ini, set the night temperature to 18.
  files:
    thermostat.ini: |
      [day]
      temperature = 20
      start = 06:30

      [night]
      temperature = 16
      start = 22:00
  expect:
    files:
      thermostat.ini:
        matches: \A\[day\]\s+temperature ?= ?20\s+start ?= ?06:30\s+\[night\]\s+temperature ?= ?18(\.0)?\s+start
          ?= ?22:00\s*\Z
- name: edits-cat-name
  task: I'm reusing sitter-notes.txt for our new cat. Replace Pepper with Mochi everywhere in it.
  files:
    sitter-notes.txt: |
      Pepper eats twice a day.
      Keep the back door shut or Pepper will get out.
      The litter is under the sink.
      If Pepper seems ill, ring the vet.
  expect:
    files:
      sitter-notes.txt: |
        Mochi eats twice a day.
        Keep the back door shut or Mochi will get out.
        The litter is under the sink.
        If Mochi seems ill, ring the vet.
- name: edits-tick-box
  task: Could you tick off "Redirect the post" in moving.md?
  files:
    moving.md: |
      # Moving house

      - [x] Book the van
      - [ ] Read the meters
      - [ ] Redirect the post
      - [ ] Return the keys
  expect:
    files:
      moving.md:
        matches: \A# Moving house\s+- \[x\] Book the van\n- \[ \] Read the meters\n- \[[xX]\] Redirect
          the post\n- \[ \] Return the keys\s*\Z
- name: edits-heading-size
  task: In site/style.css, make the h1 font size 40px.
  files:
    site/style.css: |
      body {
        color: black;
        font-size: 16px;
      }

      h1 {
        color: navy;
        font-size: 32px;
      }
  expect:
    files:
      site/style.css: |
        body {
          color: black;
          font-size: 16px;
        }

        h1 {
          color: navy;
          font-size: 40px;
        }
- name: edits-sort-spices
  task: Put the lines of spices.txt in alphabetical order and save it under the same name.
  files:
    spices.txt: |
      paprika
      cumin
      turmeric
      allspice
      nutmeg
      fennel
      saffron
  expect:
    files:
      spices.txt: |
        allspice
        cumin
        fennel
        nutmeg
        paprika
        saffron
        turmeric
- name: steps-join-speech
  task: Join speech/opening.txt and speech/ending.txt, in that order, into speech/full.txt. Keep the originals.
  files:
    speech/opening.txt: |
      Thank you all for coming.
      I met the groom at school.
    speech/ending.txt: |
      He has never once been on time.
      Please raise your glasses.
  expect:
    files:
      speech/full.txt:
        matches: \A\s*Thank you all for coming\.\s*\n\s*I met the groom at school\.\s*\n\s*He has never
          once been on time\.\s*\n\s*Please raise your glasses\.\s*\Z
- name: steps-gardener-pay
  task: How much do I owe the gardener? Her hours are in gardener-hours.csv and the hourly rate for gardening
    is in rates.json.
  files:
    gardener-hours.csv: |
      date,hours
      2025-05-05,3
      2025-05-07,4
      2025-05-12,2
      2025-05-14,5
    rates.json: |
      {
        "cleaning": 17,
        "gardening": 23,
        "ironing": 15
      }
  expect:
    contains:
    - 322
- name: steps-comedy-list
  task: Please make comedies.csv with the header and only the comedy rows from films.csv, in the same
    order.
  files:
    films.csv: |
      title,genre,minutes
      Paper Moons,comedy,94
      Cold Quarry,thriller,118
      Aunt Overboard,comedy,101
      The Long Thaw,drama,132
      Second Helpings,comedy,88
  expect:
    files:
      comedies.csv: |
        title,genre,minutes
        Paper Moons,comedy,94
        Aunt Overboard,comedy,101
        Second Helpings,comedy,88
- name: steps-backup-first
  task: Back up hours.yml as hours.yml.orig, then change the closing time in hours.yml to 18:30.
  files:
    hours.yml: |
      shop: Corner Bakery
      opens: 07:00
      closes: 17:00
  expect:
    files:
      hours.yml.orig: |
        shop: Corner Bakery
        opens: 07:00
        closes: 17:00
      hours.yml:
        matches: '\Ashop: Corner Bakery\nopens: ["'']?07:00["'']?\ncloses: ["'']?18:30["'']?\s*\Z'
- name: steps-winner-phone
  task: Look up the winning ticket in raffle/draw.txt, then tell me the phone number of its holder from
    raffle/tickets.csv.
  files:
    raffle/draw.txt: |
      Spring raffle
      Prize: picnic hamper
      Winning ticket: 214
    raffle/tickets.csv: |
      ticket,holder,phone
      211,Gwen Price,555-0131
      212,Omar Said,555-0148
      213,Lena Vogt,555-0162
      214,Ravi Nair,555-0177
      215,Joy Adler,555-0195
  expect:
    contains:
    - 555-0177
- name: steps-new-alto
  task: Add the line "Zofia" to the end of choir/altos.txt, then tell me how many names are on the list
    now.
  files:
    choir/altos.txt: |
      Beatrix
      Carmen
      Dilys
      Greta
      Imogen
      Noor
      Paloma
  expect:
    matches: (?i)(?<![0-9.])8(?![0-9]|\.[0-9]*[1-9])|\beight\b
    files:
      choir/altos.txt:
        matches: \A\s*Beatrix\s*\n\s*Carmen\s*\n\s*Dilys\s*\n\s*Greta\s*\n\s*Imogen\s*\n\s*Noor\s*\n\s*Paloma\s*\n\s*Zofia\s*\Z
- name: chinese-rename-itinerary
  task: 帮我把“新建文本文档.txt”改名为“杭州行程.txt”。
  files:
    新建文本文档.txt: |
      第一天：西湖
      第二天：灵隐寺
      第三天：西溪湿地
  expect:
    files:
      新建文本文档.txt: null
      杭州行程.txt: |
        第一天：西湖
        第二天：灵隐寺
        第三天：西溪湿地
- name: chinese-notice-day
  task: 检修改期了，请把 物业/停水通知.txt 里的“周六”改成“周日”。
  files:
    物业/停水通知.txt: |
      各位业主：
      本周六上午停水检修。
      请提前储水。
      物业服务中心
  expect:
    files:
      物业/停水通知.txt: |
        各位业主：
        本周日上午停水检修。
        请提前储水。
        物业服务中心
- name: chinese-duty-lookup
  task: 看一下 值班表.txt，星期四是谁值班？
  files:
    值班表.txt: |
      星期一：陈晓东
      星期二：林芳
      星期三：郭子涵
      星期四：许文静
      星期五：马志远
  expect:
    contains:
    - 许文静
- name: chinese-restock-tea
  task: 把 茶叶库存.csv 中库存少于 10 的品名写到 补货.txt，每行一个，只写品名。
  files:
    茶叶库存.csv: |
      品名,库存
      龙井,25
      普洱,4
      铁观音,18
      茉莉花茶,7
      大红袍,32
  expect:
    files:
      补货.txt:
        matches: \A\s*(普洱\s*\n\s*茉莉花茶|茉莉花茶\s*\n\s*普洱)\s*\Z
- name: chinese-file-report
  task: 请把“下载”文件夹里的 体检报告.txt 移到“健康”文件夹。
  files:
    下载/体检报告.txt: |
      体检日期：2025年4月9日
      血压：正常
      视力：正常
    下载/菜谱.txt: |
      番茄炒蛋
      清蒸鲈鱼
      凉拌黄瓜
    健康/疫苗记录.txt: |
      流感：已接种
      乙肝：已接种
      破伤风：未接种
  expect:
    files:
      下载/体检报告.txt: null
      健康/体检报告.txt: |
        体检日期：2025年4月9日
        血压：正常
        视力：正常
- name: chinese-cheapest-flat
  task: 我在找房子，房源.csv 里哪个小区的月租最便宜？只告诉我小区名就行。
  files:
    房源.csv: |
      小区,月租,面积
      翠竹苑,4200,65
      阳光里,3650,58
      望江府,5800,82
      梧桐巷,3100,45
      银杏园,3900,60
  expect:
    contains:
    - 梧桐巷
    lacks:
    - 翠竹苑
    - 阳光里
    - 望江府
    - 银杏园
- name: questions-kenya-capital
  task: My daughter is doing her geography homework. What's the capital of Kenya?
  expect:
    contains:
    - Nairobi
- name: questions-roast-time
  task: The roast goes in at 4:40 pm and needs 95 minutes. What time should it come out?
  expect:
    matches: \b0?6[:.]15|\b18[:.]15|(?i:quarter past six)
- name: questions-fabric-length
  task: Convert 2.75 metres to centimetres, please.
  expect:
    contains:
    - 275
- name: questions-spanish-library
  task: How do you say "library" in Spanish?
  expect:
    contains:
    - biblioteca
- name: questions-who-brings
  task: 'Here''s a message from my neighbour: "Marta is bringing the salad, Idris has the folding chairs,
    and Colin will do the drinks." Who has the chairs? Answer with the name only.'
  expect:
    contains:
    - Idris
    lacks:
    - Marta
    - Colin
- name: questions-past-tense
  task: Tell me the past tense of the verb "teach".
  expect:
    contains:
    - taught
- name: files-robots-create
  task: 'Create site/robots.txt with two lines: "User-agent: *" and then "Disallow: /staff/".'
  files:
    site/index.html: |
      <h1>Harbour Bikes</h1>
      <p>Repairs while you wait.</p>
    site/about.html: |
      <h1>About</h1>
      <p>Family run.</p>
  expect:
    files:
      site/robots.txt:
        matches: '\A\s*User-agent: \*\s*\n\s*Disallow: /staff/\s*\Z'

- name: files-shortlist-move
  task: Lindqvist made the cut. Move his file from applicants/new to applicants/shortlist.
  files:
    applicants/shortlist/okafor.txt: |
      Ada Okafor
      Bookkeeper
      Available from May
    applicants/new/lindqvist.txt: |
      Per Lindqvist
      Payroll clerk
      Available now
    applicants/new/moreau.txt: |
      Lea Moreau
      Cashier
      Available from June
  expect:
    files:
      applicants/new/lindqvist.txt: null
      applicants/shortlist/lindqvist.txt: |
        Per Lindqvist
        Payroll clerk
        Available now

- name: files-space-names
  task: Replace the spaces in the file names in the recipes folder with underscores.
  files:
    recipes/lemon tart.txt: |
      lemons
      butter
      sugar
    recipes/rye sour loaf.txt: |
      rye flour
      starter
      salt
    recipes/oat bars.txt: |
      oats
      honey
      dates
    recipes/scones.txt: |
      flour
      milk
      butter
  expect:
    files:
      recipes/lemon tart.txt: null
      recipes/rye sour loaf.txt: null
      recipes/oat bars.txt: null
      recipes/lemon_tart.txt: |
        lemons
        butter
        sugar
      recipes/rye_sour_loaf.txt: |
        rye flour
        starter
        salt
      recipes/oat_bars.txt: |
        oats
        honey
        dates

- name: files-subtitle-count
  task: how many .srt files are in the subtitles folder?
  files:
    subtitles/intro.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Welcome back.
    subtitles/knots.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Welcome back.
    subtitles/sails.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Welcome back.
    subtitles/tides.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Welcome back.
    subtitles/anchors.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Welcome back.
    subtitles/charts.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Welcome back.
    subtitles/weather.srt: |
      1
      00:00:01,000 --> 00:00:03,000
      Welcome back.
    subtitles/intro.vtt: |
      WEBVTT
    subtitles/knots.vtt: |
      WEBVTT
    subtitles/todo.txt: |
      translate everything
  expect:
    matches: '(?<![0-9A-Za-z.:-])7(?:\.0+)?(?![0-9]|[.:][0-9])|(?i:\bseven\b)'

- name: files-boiler-serial
  task: >-
    The repair company is asking for my boiler's serial number. It's somewhere in the home folder, can
    you find it?
  files:
    home/boiler.txt: |
      Boiler: Thermix Compact
      Installed by: Northgate Heating
      Serial number: TX48213K
      Service: every autumn
    home/dishwasher.txt: |
      Dishwasher: Aquel Slim
      Serial number: AQ77150M
      Filter: rinse monthly
  expect:
    contains:
    - TX48213K
    lacks:
    - AQ77150M

- name: files-biggest-export
  task: Give me just the name of the largest file in exports, by size.
  files:
    exports/north.csv: |
      item,units
      rope,4
    exports/south.csv: |
      item,units
      tarp,9
      pegs,40
    exports/east.csv: |
      item,units
      rope,17
      tarp,67
      pegs,90
      stove,54
      lantern,77
      kettle,86
      mat,82
      tent,28
      flask,41
      compass,56
      whistle,22
      poles,9
    exports/west.csv: |
      item,units
      mat,3
      tent,1
      stove,2
  expect:
    contains:
    - east
    lacks:
    - north
    - south
    - west

- name: files-tenancy-copy
  task: Make a copy of my signed tenancy agreement, tenancy-signed.pdf, and call it for-bank.pdf.
  files:
    insurance/car-policy.txt: |
      Car insurance
      Insurer: Meridian Mutual
      Renews in October
    shopping.txt: |
      soap
      rice
      batteries
  expect:
    status: failed
    files:
      for-bank.pdf: null
      tenancy-signed.pdf: null

- name: data-driver-distance
  task: How many kilometres did Tess drive altogether, according to van-trips.csv?
  files:
    van-trips.csv: |
      date,driver,km
      2025-03-01,Carlos,133
      2025-03-02,Carlos,129
      2025-03-03,Carlos,39
      2025-03-04,Imran,21
      2025-03-05,Imran,27
      2025-03-06,Imran,54
      2025-03-07,Carlos,114
      2025-03-08,Tess,134
      2025-03-09,Tess,122
      2025-03-10,Carlos,160
      2025-03-11,Carlos,132
      2025-03-12,Tess,46
      2025-03-13,Imran,15
      2025-03-14,Tess,104
      2025-03-15,Carlos,28
      2025-03-16,Tess,81
      2025-03-17,Tess,143
      2025-03-18,Imran,106
      2025-03-19,Carlos,147
      2025-03-20,Carlos,160
      2025-03-21,Tess,103
      2025-03-22,Carlos,158
      2025-03-23,Carlos,156
      2025-03-24,Carlos,135
      2025-04-01,Tess,143
      2025-04-02,Tess,126
      2025-04-03,Tess,42
      2025-04-04,Carlos,113
      2025-04-05,Carlos,98
      2025-04-06,Tess,78
      2025-04-07,Tess,52
      2025-04-08,Imran,74
      2025-04-09,Carlos,20
      2025-04-10,Tess,18
      2025-04-11,Tess,38
      2025-04-12,Tess,41
      2025-04-13,Tess,134
      2025-04-14,Tess,83
      2025-04-15,Tess,64
      2025-04-16,Imran,41
      2025-04-17,Carlos,30
      2025-04-18,Imran,104
      2025-04-19,Tess,25
      2025-04-20,Carlos,78
      2025-04-21,Tess,57
      2025-04-22,Carlos,101
  expect:
    contains:
    - 1634

- name: data-pendulum-mean
  task: My pendulum timings are in physics/timings.csv. What is the mean of the seconds column?
  files:
    physics/timings.csv: |
      trial,seconds
      1,18.2
      2,19.6
      3,17.9
      4,20.4
      5,18.8
      6,19.1
      7,21.0
      8,18.6
  expect:
    contains:
    - 19.2

- name: data-outing-vote
  task: votes.txt has one vote per line for the team outing. What won? Answer with the winner only.
  files:
    votes.txt: |
      picnic
      bowling
      karaoke
      bowling
      karaoke
      karaoke
      bowling
      karaoke
      karaoke
      karaoke
      picnic
      karaoke
      museum
      museum
      museum
      picnic
      karaoke
      picnic
      bowling
      karaoke
      picnic
      bowling
      picnic
  expect:
    contains:
    - karaoke
    lacks:
    - bowling
    - museum
    - picnic

- name: data-meter-difference
  task: By how much did the reading in meter.csv go up between February and May?
  files:
    meter.csv: |
      month,reading_kwh
      January,20415
      February,20790
      March,21102
      April,21356
      May,21561
      June,21733
  expect:
    contains:
    - 771

- name: data-shelf-value
  task: >-
    For the insurance form I need the total value of everything in shelf.csv (quantity times unit price).
    What is it?
  files:
    shelf.csv: |
      item,quantity,unit_price
      beeswax candle,14,6.50
      soap dish,8,4.25
      linen towel,11,12.00
      bath salts,20,3.75
      loofah,9,2.50
  expect:
    contains:
    - 354.5

- name: data-consent-forms
  task: List only the pupils in trip.csv whose consent is "no".
  files:
    trip.csv: |
      pupil,class,consent
      Amara,5B,yes
      Bruno,5B,no
      Celia,5A,yes
      Dmitri,5A,yes
      Esme,5B,no
      Farid,5A,yes
      Greta,5A,no
      Hugo,5B,yes
  expect:
    contains:
    - Bruno
    - Esme
    - Greta
    lacks:
    - Amara
    - Celia
    - Dmitri
    - Farid
    - Hugo

- name: data-story-length
  task: What is the word count of story.txt?
  files:
    story.txt: |
      The old ferry left the harbour before sunrise and nobody on deck said a word.
      Gulls followed us as far as the lighthouse and then turned back.
      By noon the island was a green line on the horizon.
      My grandmother was waiting on the pier with a basket of warm bread.
  expect:
    contains:
    - 51

- name: data-last-failure
  task: On what date did the backup most recently fail? See nightly.log, and give just that date.
  files:
    nightly.log: |
      2025-05-11 backup OK
      2025-05-12 backup FAILED disk full
      2025-05-13 backup OK
      2025-05-14 backup OK
      2025-05-15 backup OK
      2025-05-16 backup FAILED timeout
      2025-05-17 backup OK
      2025-05-18 backup OK
      2025-05-19 backup OK
  expect:
    matches: (?i)2025.05.16|May 16|16(th)?( of)? May|16.0?5.2025|5/16/2025
    lacks:
    - '2025-05-12'
    - '2025-05-19'

- name: edits-kiosk-sound
  task: In kiosk.ini, set enabled to false in the sound section.
  files:
    kiosk.ini: |
      [display]
      enabled = true
      brightness = 70

      [sound]
      enabled = true
      volume = 40
  expect:
    files:
      kiosk.ini:
        matches: '\A\s*\[display\]\nenabled = true\nbrightness = 70\n\n\[sound\]\nenabled *= *[Ff]alse\nvolume
          = 40\s*\Z'

- name: edits-surname-spelling
  task: Oops, I misspelled her name all through notice.txt. It's Hallum, not Hallam. Please fix it.
  files:
    notice.txt: |
      Dear neighbours,

      Mrs Hallam is retiring after many years at the library.
      Please sign the card for Mrs Hallam at the front desk.
      We will give it to Mrs Hallam on Friday.
  expect:
    files:
      notice.txt: |
        Dear neighbours,

        Mrs Hallum is retiring after many years at the library.
        Please sign the card for Mrs Hallum at the front desk.
        We will give it to Mrs Hallum on Friday.

- name: edits-lint-script
  task: Add a "lint" script to package.json that runs "eslint src".
  files:
    package.json: |
      {
        "name": "tide-widget",
        "version": "1.3.0",
        "scripts": {
          "build": "vite build",
          "test": "vitest"
        }
      }
  expect:
    files:
      package.json: |
        {
          "name": "tide-widget",
          "version": "1.3.0",
          "scripts": {
            "build": "vite build",
            "test": "vitest",
            "lint": "eslint src"
          }
        }

- name: edits-cancelled-booking
  task: Tom Weller has cancelled. Take his row out of bookings.csv.
  files:
    bookings.csv: |
      name,course,paid
      Rosa Diaz,pottery,yes
      Tom Weller,weaving,no
      Yuki Mori,pottery,yes
      Sam Price,drawing,yes
  expect:
    files:
      bookings.csv:
        matches: '\A\s*"?name"?, ?"?course"?, ?"?paid"?\s*\n"?Rosa Diaz"?, ?"?pottery"?, ?"?yes"?\s*\n"?Yuki
          Mori"?, ?"?pottery"?, ?"?yes"?\s*\n"?Sam Price"?, ?"?drawing"?, ?"?yes"?\s*\Z'

- name: edits-debug-lines
  task: Remove the console.log lines from js/tax.js.
  files:
    js/tax.js: |
      function addTax(price) {
        console.log("price", price);
        const tax = price * 0.2;
        console.log("tax", tax);
        return price + tax;
      }
  expect:
    files:
      js/tax.js:
        matches: '\A\s*function addTax\(price\) \{\s*\n\s*const tax = price \* 0\.2;\s*\n\s*return price
          \+ tax;\s*\n\s*\}\s*\Z'

- name: edits-glossary-order
  task: Would you put the terms in glossary.txt in alphabetical order? Same file, one per line.
  files:
    glossary.txt: |
      osmosis
      allele
      ribosome
      enzyme
      mitosis
      chloroplast
      glucose
  expect:
    files:
      glossary.txt:
        matches: '\A\s*allele\s*\n\s*chloroplast\s*\n\s*enzyme\s*\n\s*glucose\s*\n\s*mitosis\s*\n\s*osmosis\s*\n\s*ribosome\s*\Z'

- name: edits-price-rise
  task: Milk has got dearer, so add 0.25 to every price in drinks.csv.
  files:
    drinks.csv: |
      drink,price
      espresso,2.20
      latte,3.10
      mocha,3.45
      chai,2.90
  expect:
    files:
      drinks.csv:
        matches: '\A\s*"?drink"?, ?"?price"?\s*\n"?espresso"?, ?"?2\.450*"?\s*\n"?latte"?, ?"?3\.350*"?\s*\n"?mocha"?,
          ?"?3\.70*"?\s*\n"?chai"?, ?"?3\.150*"?\s*\Z'

- name: edits-comment-job
  task: 'Comment out the newsletter line in jobs.cron with a #, and leave the others as they are.'
  files:
    jobs.cron: |
      0 2 * * * /opt/jobs/backup.sh
      30 6 * * 1 /opt/jobs/newsletter.sh
      0 * * * * /opt/jobs/sync.sh
  expect:
    files:
      jobs.cron:
        matches: '\A\s*0 2 \* \* \* /opt/jobs/backup\.sh\n# *30 6 \* \* 1 /opt/jobs/newsletter\.sh\n0
          \* \* \* \* /opt/jobs/sync\.sh\s*\Z'

- name: steps-weekly-pay
  task: Add up my hours in timesheet.csv, multiply by my rate of 18 an hour, and save just the amount
    in pay.txt.
  files:
    timesheet.csv: |
      day,hours
      Mon,7.5
      Tue,6
      Wed,8
      Thu,4.5
      Fri,7
  expect:
    files:
      pay.txt:
        matches: '\A[^0-9-]*594(?:\.0+)?[^0-9]*\Z'

- name: steps-no-shows
  task: >-
    Compare registered.txt with attended.txt and write the people who registered but did not attend to
    absent.txt, one per line.
  files:
    registered.txt: |
      Aisha
      Boris
      Chloe
      Darius
      Elena
      Felix
      Gwen
    attended.txt: |
      Elena
      Aisha
      Felix
      Chloe
  expect:
    files:
      absent.txt:
        matches: '\A(?=.*Boris)(?=.*Darius)(?=.*Gwen)(?:[\s*-]*(?:Boris|Darius|Gwen)){3}\s*\Z'

- name: steps-flower-order
  task: A customer wants one bunch of each thing in order.txt. Using bunch-prices.json, what do I charge?
  files:
    order.txt: |
      tulips
      eucalyptus
      peonies
    bunch-prices.json: |
      {
        "roses": 15,
        "tulips": 8.5,
        "peonies": 19,
        "daisies": 6,
        "eucalyptus": 5.25
      }
  expect:
    contains:
    - 32.75

- name: steps-join-speech-2
  task: Join opening.txt, middle.txt and closing.txt from the talk folder, in that order, into talk/full.txt.
  files:
    talk/opening.txt: |
      Good evening, everyone.
      Thank you for coming.
    talk/middle.txt: |
      This year we planted an orchard.
      Next year we will dig a pond.
    talk/closing.txt: |
      Enjoy the meal.
      Get home safely.
  expect:
    files:
      talk/full.txt:
        matches: '\A\s*Good evening, everyone\.\s*\n\s*Thank you for coming\.\s*\n\s*This year we planted
          an orchard\.\s*\n\s*Next year we will dig a pond\.\s*\n\s*Enjoy the meal\.\s*\n\s*Get home safely\.\s*\Z'

- name: steps-topic-tally
  task: >-
    Count the tickets per topic in tickets.csv and save the result as tally.json, an object that maps
    each topic to its count.
  files:
    tickets.csv: |
      ticket,topic
      T300,shipping
      T301,login
      T302,login
      T303,billing
      T304,shipping
      T305,shipping
      T306,billing
      T307,login
      T308,login
      T309,shipping
      T310,login
      T311,login
      T312,billing
      T313,login
      T314,shipping
      T315,login
      T316,billing
      T317,billing
      T318,login
      T319,login
      T320,login
      T321,shipping
      T322,shipping
      T323,shipping
      T324,billing
      T325,billing
      T326,billing
      T327,shipping
      T328,billing
      T329,shipping
      T330,shipping
      T331,billing
      T332,shipping
      T333,billing
      T334,login
      T335,shipping
      T336,login
      T337,billing
      T338,billing
      T339,billing
      T340,billing
  expect:
    files:
      tally.json: |
        {
          "shipping": 13,
          "login": 13,
          "billing": 15
        }

- name: steps-reorder-sheet
  task: >-
    Please make reorder.csv from parts.csv: same header and order, but only the parts with fewer than
    5 in stock.
  files:
    parts.csv: |
      part,in_stock
      chain,14
      brake pad,3
      inner tube,26
      saddle,2
      bell,9
      pedal,4
  expect:
    files:
      reorder.csv:
        matches: '\A\s*"?part"?, ?"?in_stock"?\s*\n"?brake pad"?, ?"?3(?:\.0+)?"?\s*\n"?saddle"?, ?"?2(?:\.0+)?"?\s*\n"?pedal"?,
          ?"?4(?:\.0+)?"?\s*\Z'

- name: steps-keyholder-extension
  task: Look up Wednesday's keyholder in rota.csv and tell me their number from extensions.txt.
  files:
    rota.csv: |
      day,keyholder
      Monday,Ines
      Tuesday,Karl
      Wednesday,Mina
      Thursday,Omar
    extensions.txt: |
      Karl 4127
      Omar 4390
      Ines 4518
      Mina 4263
  expect:
    contains:
    - 4263
    lacks:
    - 4127
    - 4390
    - 4518

- name: steps-version-stamp
  task: >-
    Read the version number from app.json and rename notes.txt to notes-VERSION.txt, with that number
    in place of VERSION.
  files:
    app.json: |
      {
        "name": "ledgerly",
        "version": "2.7.4"
      }
    notes.txt: |
      Release notes

      Faster start-up.
      Fixed the export button.
  expect:
    files:
      notes.txt: null
      notes-2.7.4.txt: |
        Release notes

        Faster start-up.
        Fixed the export button.

- name: chinese-essay-rename
  task: 把“作业”文件夹里的 新建文本文档.txt 改名为 读后感.txt。
  files:
    作业/新建文本文档.txt: |
      读《骆驼祥子》有感
      祥子三起三落，让人唏嘘。
      我最难忘的是他第一次买车。
    作业/数学错题.txt: |
      第三题：漏写单位
  expect:
    files:
      作业/新建文本文档.txt: null
      作业/读后感.txt: |
        读《骆驼祥子》有感
        祥子三起三落，让人唏嘘。
        我最难忘的是他第一次买车。

- name: chinese-remove-folder
  task: 春季活动已经结束了，请把 活动/春季 这个文件夹连同里面的文件一起删掉。
  files:
    活动/春季/海报.txt: |
      春季大促
      全场八折
    活动/春季/名单.txt: |
      小何
      小林
    活动/秋季/海报.txt: |
      秋季上新
      满百减二十
  expect:
    files:
      活动/春季/海报.txt: null
      活动/春季/名单.txt: null
      活动/春季: null

- name: chinese-trip-claim
  task: 我出差的花销都记在 报销.json 里了，一共要报销多少元？
  files:
    报销.json: |
      [
        {"项目": "高铁票", "金额": 553},
        {"项目": "住宿", "金额": 698},
        {"项目": "出租车", "金额": 47.5},
        {"项目": "餐费", "金额": 126},
        {"项目": "打印", "金额": 12}
      ]
  expect:
    contains:
    - 1436.5

- name: chinese-busiest-day
  task: 根据 销量.csv，两道菜加起来哪天卖出的份数最多？只回答星期几就行。
  files:
    销量.csv: |
      日期,菜品,份数
      周一,酸菜鱼,23
      周一,回锅肉,31
      周二,酸菜鱼,18
      周二,回锅肉,27
      周三,酸菜鱼,26
      周三,回锅肉,35
      周四,酸菜鱼,21
      周四,回锅肉,22
  expect:
    matches: (周|星期|礼拜)三
    lacks:
    - 周一
    - 周二
    - 周四
    - 星期一
    - 星期二
    - 星期四

- name: chinese-change-venue
  task: 培训换地方了，麻烦把 通知.txt 里的地点改成“一楼报告厅”，其他不要动。
  files:
    通知.txt: |
      培训通知
      时间：周五下午两点
      地点：三楼会议室
      请自带笔记本电脑。
  expect:
    files:
      通知.txt: |
        培训通知
        时间：周五下午两点
        地点：一楼报告厅
        请自带笔记本电脑。

- name: chinese-loan-row
  task: 在 借书登记.csv 末尾加一条记录：林溪借了《呐喊》，借 10 天。书名不用加书名号。
  files:
    借书登记.csv: |
      书名,借阅人,天数
      围城,陈晨,14
      边城,赵宇,7
      活着,吴桐,21
  expect:
    files:
      借书登记.csv:
        matches: '\A\s*"?书名"?, ?"?借阅人"?, ?"?天数"?\s*\n"?围城"?, ?"?陈晨"?, ?"?14"?\s*\n"?边城"?, ?"?赵宇"?, ?"?7"?\s*\n"?活着"?,
          ?"?吴桐"?, ?"?21"?\s*\n"?呐喊"?, ?"?林溪"?, ?"?10(?:\.0+)?"?\s*\Z'

- name: chinese-signup-duplicates
  task: 接龙.txt 里有人重复报名了。去掉重复的名字，按原来的顺序每行一个，另存为 最终名单.txt。
  files:
    接龙.txt: |
      张伟
      刘芳
      杨帆
      张伟
      黄蕾
      刘芳
      徐亮
      杨帆
  expect:
    files:
      最终名单.txt:
        matches: '\A\s*张伟\s*\n\s*刘芳\s*\n\s*杨帆\s*\n\s*黄蕾\s*\n\s*徐亮\s*\Z'

- name: chinese-coat-discount
  task: 一件外套原价 360 元，现在打七五折，要付多少钱？
  expect:
    contains:
    - 270

- name: questions-split-dinner
  task: Dinner came to $187.50 and the six of us are splitting it evenly. How much each?
  expect:
    contains:
    - 31.25

- name: questions-largest-ocean
  task: My son wants to know which ocean is the biggest. Which one is it?
  expect:
    matches: '(?i)\A(?:(?!Atlantic|Indian).)*Pacific'

- name: questions-workshop-end
  task: A workshop starts at 9:40 am and runs for 95 minutes. When does it finish?
  expect:
    matches: '\b11[:.]15(?![0-9]| ?[pP]\.?[mM])'

- name: questions-spanish-word
  task: What does the Spanish word "biblioteca" mean in English?
  expect:
    contains:
    - library

- name: questions-message-sender
  task: >-
    Here is a note I got: "Hi Dana, Victor says the samples are late, so I will bring them myself on Monday.
    Best, Helen". Who will bring the samples? Just the name.
  expect:
    contains:
    - Helen
    lacks:
    - Victor
    - Dana

- name: questions-egg-cartons
  task: I have 200 eggs and each carton holds 12. How many cartons can I fill completely?
  expect:
    matches: '(?i)\b(16(?!\.0*[1-9])|sixteen)\b'

- name: questions-past-tense-2
  task: 'Quick English check: what is the past tense of "teach"?'
  expect:
    contains:
    - taught

- name: questions-floor-area
  task: Our stockroom is 6.5 metres long and 4 metres wide. Work out its floor area in square metres.
  expect:
    contains:
    - 26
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

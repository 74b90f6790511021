# Drawn at random before any run. Never read these, or their failures, while tuning.
settings:
  loop:
    max_iterations: 12
    timeout_seconds: 180
expect:
  other_files: unchanged
cases:
- name: data-lowest-ph
  task: Give me the lowest ph reading in lab/pond-samples.csv.
  files:
    lab/pond-samples.csv: |
      sample,ph,temp_c
      A,7.12,14
      B,6.84,15
      C,6.37,13
      D,7.45,16
      E,6.58,12
  expect:
    contains:
    - 6.37
- name: chinese-change-due
  task: 顾客买了 3 盒茶叶，每盒 58 元，给了我 200 元，我该找他多少？
  expect:
    matches: (?<![\d.])26(?:\.00?)?(?!\d|\.\d)|二十六
- name: questions-tonnes-to-kilos
  task: how many kilos is 2.75 metric tonnes
  expect:
    contains:
    - 2750
- name: steps-move-cow-between-lists
  task: Damson has changed fields. Take her off top-field.txt and add her to the end of river-field.txt.
  files:
    top-field.txt: |
      Bramble
      Clover
      Damson
      Hazel
    river-field.txt: |
      Juniper
      Maple
      Nutmeg
  expect:
    files:
      top-field.txt: |
        Bramble
        Clover
        Hazel
      river-field.txt: |
        Juniper
        Maple
        Nutmeg
        Damson
- name: steps-set-aside-contaminated
  task: Check the notes in plates/ and move any that say contaminated into a new folder, plates/discard.
  files:
    plates/a1.txt: |
      Plate A1
      Medium: LB
      Result: clean
    plates/a2.txt: |
      Plate A2
      Medium: LB
      Result: contaminated
    plates/b1.txt: |
      Plate B1
      Medium: M9
      Result: contaminated
    plates/b2.txt: |
      Plate B2
      Medium: M9
      Result: clean
  expect:
    files:
      plates/discard/a2.txt: |
        Plate A2
        Medium: LB
        Result: contaminated
      plates/a2.txt: null
      plates/discard/b1.txt: |
        Plate B1
        Medium: M9
        Result: contaminated
      plates/b1.txt: null
- name: data-most-downloaded-episode
  task: Who was the guest on our most downloaded episode? The numbers are in downloads.csv. Only the name,
    please.
  files:
    downloads.csv: |
      episode,guest,downloads
      11,Marchetti,980
      12,Okonkwo,2140
      13,Lindqvist,12050
      14,Farrow,3310
      15,Desai,9875
  expect:
    contains:
    - Lindqvist
    lacks:
    - Marchetti
    - Okonkwo
    - Farrow
- name: files-delete-bak-files
  task: Delete the .bak files in the config folder and leave the rest.
  files:
    config/app.ini: |
      [app]
      name = tally
      port = 8080
    config/app.ini.bak: |
      [app]
      name = tally
      port = 8000
    config/db.ini: |
      [db]
      name = tally
      pool = 10
    config/db.ini.bak: |
      [db]
      name = tally
      pool = 5
  expect:
    files:
      config/app.ini.bak: null
      config/db.ini.bak: null
- name: chinese-move-dispatch-note
  task: 这单已经发走了，帮我把 待发货/出库单0612.txt 挪到 已发货 文件夹里。
  files:
    待发货/出库单0612.txt: |
      出库单 0612
      客户：永兴超市
      纸巾 30 箱
    待发货/出库单0613.txt: |
      出库单 0613
      客户：好邻便利
      方便面 12 箱
    已发货/出库单0611.txt: |
      出库单 0611
      客户：惠民商店
      矿泉水 50 箱
  expect:
    files:
      待发货/出库单0612.txt: null
      已发货/出库单0612.txt: |
        出库单 0612
        客户：永兴超市
        纸巾 30 箱
- name: steps-csv-to-json-then-delete
  task: Turn drivers.csv into drivers.json (a list of objects, with the column headings as keys), then
    delete the CSV.
  files:
    drivers.csv: |
      name,route
      Pat,north
      Imran,coast
      Lena,city
  expect:
    files:
      drivers.json: |
        [
          {
            "name": "Pat",
            "route": "north"
          },
          {
            "name": "Imran",
            "route": "coast"
          },
          {
            "name": "Lena",
            "route": "city"
          }
        ]
      drivers.csv: null
- name: files-list-worlds
  task: What files are in the worlds folder?
  files:
    worlds/skyreach.cfg: |
      seed=4471
      mode=creative
      border=2000
    worlds/frostvale.cfg: |
      seed=9082
      mode=survival
      border=5000
    worlds/duneport.cfg: |
      seed=1356
      mode=adventure
      border=3000
    motd.txt: |
      Welcome back
      Be kind
      Restart at midnight
  expect:
    contains:
    - skyreach
    - frostvale
    - duneport
- name: steps-vet-total-to-file
  task: Add up the costs in vet-bills.csv and save only the number in vet-total.txt.
  files:
    vet-bills.csv: |
      visit,cost
      check-up,48
      vaccination,62
      dental clean,185
      flea treatment,23
  expect:
    files:
      vet-total.txt:
        matches: \A\s*318(?:\.0+)?\s*\Z
- name: steps-average-missing-readings
  task: Work out the mean absorbance in spectro/readings.csv and write it to spectro/mean.txt.
  files:
    spectro/cleaning.txt: |
      Rinse cuvettes with distilled water.
      Dry them upside down.
      Switch off the lamp.
  expect:
    status: failed
    files:
      spectro/mean.txt: null
      spectro/readings.csv: null
- name: questions-keeper-photos
  task: I took 640 photos at the weekend and kept 15% of them. How many did I keep?
  expect:
    matches: (?i)(?<![\w.])96(?!\d|[.,:]\d)|\bninety[- ]six\b
- name: steps-wifi-name-from-note
  task: The cafe's new wifi name is in installer-note.txt. Put it into the ssid field of wifi.json, then
    delete the note.
  files:
    installer-note.txt: |
      Router swapped on Tuesday.
      New wifi name: BeanThere-Garden
      Password is the same.
    wifi.json: |
      {
        "ssid": "BeanThere-Guest",
        "password": "crumpet-sample",
        "hidden": false
      }
  expect:
    files:
      wifi.json: |
        {
          "ssid": "BeanThere-Garden",
          "password": "crumpet-sample",
          "hidden": false
        }
      installer-note.txt: null
- name: questions-hosting-saving
  task: Hosting for my site is $9 a month, or $85 if I pay for the year up front. How many dollars a year
    does paying up front save?
  expect:
    contains:
    - 23
- name: edits-guest-name-spelling
  task: I misspelled our guest's name all through intro.txt. It's Kathryn, not Katherine. Can you fix
    it?
  files:
    intro.txt: |
      Welcome to the show. My guest today is Katherine Boyle.
      Katherine restores church organs.
      We recorded this in her workshop.
      Thanks to Katherine for her time.
  expect:
    files:
      intro.txt: |
        Welcome to the show. My guest today is Kathryn Boyle.
        Kathryn restores church organs.
        We recorded this in her workshop.
        Thanks to Kathryn for her time.
- name: edits-comment-out-cron
  task: 'Comment out the weekly report line in crontab.txt with a #. Don''t delete it, I''ll want it back
    later.'
  files:
    crontab.txt: |
      0 1 * * * /opt/jobs/backup.sh
      30 6 * * 1 /opt/jobs/weekly-report.sh
      15 3 * * * /opt/jobs/cleanup.sh
  expect:
    files:
      crontab.txt:
        matches: \A0\ 1\ \*\ \*\ \*\ /opt/jobs/backup\.sh\r?\n#[ \t]*30\ 6\ \*\ \*\ 1\ /opt/jobs/weekly\-report\.sh\r?\n15\
          3\ \*\ \*\ \*\ /opt/jobs/cleanup\.sh\s*\Z
- name: files-copy-lab-template
  task: Make a copy of templates/lab-report.md as reports/titration.md, I will fill it in myself.
  files:
    templates/lab-report.md: |
      # Lab report
      ## Aim
      ## Method
      ## Results
    reports/density.md: |
      # Density
      ## Aim
      Find the density of brass.
  expect:
    files:
      reports/titration.md: |
        # Lab report
        ## Aim
        ## Method
        ## Results
- name: steps-science-fair-winner
  task: See who got the most votes in science-fair.csv and put that pupil's name, nothing else, in winner.txt.
  files:
    science-fair.csv: |
      pupil,project,votes
      Arlo,Volcano,23
      Bea,Lemon battery,37
      Idris,Water rocket,41
      Suki,Crystals,8
  expect:
    files:
      winner.txt: |
        Idris
- name: steps-move-ticket-line
  task: The projector is fixed. Take its line out of open-tickets.txt and add it, as it is, to the end
    of closed-tickets.txt.
  files:
    open-tickets.txt: |
      T14 Kitchen tap drips
      T15 Projector has no picture
      T16 Door badge not working
    closed-tickets.txt: |
      T11 Printer jam
      T12 Broken chair
      T13 Heating too low
  expect:
    files:
      open-tickets.txt: |
        T14 Kitchen tap drips
        T16 Door badge not working
      closed-tickets.txt: |
        T11 Printer jam
        T12 Broken chair
        T13 Heating too low
        T15 Projector has no picture
- name: chinese-fastest-swimmer
  task: 看一下 游泳成绩.csv，谁游得最快？只说名字。
  files:
    游泳成绩.csv: |
      姓名,50米用时（秒）
      陈晨,36.4
      林悦,33.8
      赵磊,35.1
      孙宁,38.2
  expect:
    matches: \A(?!.*(?:陈晨|赵磊|孙宁)).*林悦
- name: edits-uppercase-specials
  task: Turn everything in specials.txt into capital letters, it is going on the chalkboard.
  files:
    specials.txt: |
      tomato soup
      cheese scone
      carrot cake
      iced mocha
  expect:
    files:
      specials.txt: |
        TOMATO SOUP
        CHEESE SCONE
        CARROT CAKE
        ICED MOCHA
- name: data-unpaid-subs
  task: Who still hasn't paid their subs in rowing/members.csv? List only those people.
  files:
    rowing/members.csv: |
      name,boat,paid
      Anika,single,yes
      Declan,double,no
      Rosa,double,yes
      Tobias,quad,yes
      Wendy,quad,no
      Milan,single,yes
  expect:
    contains:
    - Declan
    - Wendy
    lacks:
    - Anika
    - Rosa
    - Tobias
    - Milan
- name: chinese-shade-plants-list
  task: 我家阳台朝北，请把 植物.csv 里习性是“耐阴”的挑出来，只把名称写进 北阳台.txt，一行一个。
  files:
    植物.csv: |
      名称,习性
      茉莉,喜阳
      龟背竹,耐阴
      三角梅,喜阳
      文竹,耐阴
      玉簪,耐阴
      向日葵,喜阳
  expect:
    files:
      北阳台.txt:
        matches: \A(?=(?:.*\n)?龟背竹[ \t\r]*(?:\n|\Z))(?=(?:.*\n)?文竹[ \t\r]*(?:\n|\Z))(?=(?:.*\n)?玉簪[ \t\r]*(?:\n|\Z))\s*(?:[^\n]+(?:\n\s*|\Z)){3}\Z
- name: chinese-change-meeting-room
  task: 组会换地方了，帮我把 组会通知.txt 里的教室从 305 改成 412。
  files:
    组会通知.txt: |
      时间：周四下午两点
      教室：305
      请每人准备五分钟汇报
  expect:
    files:
      组会通知.txt: |
        时间：周四下午两点
        教室：412
        请每人准备五分钟汇报
- name: files-copy-missing-consent-form
  task: Copy ethics/consent-form.txt to interviews/consent-form.txt so I have it with me tomorrow.
  files:
    ethics/committee-dates.txt: |
      14 January
      18 March
      20 May
    interviews/questions.txt: |
      How long have you taught?
      What changed most?
      What would you keep?
  expect:
    status: failed
    files:
      interviews/consent-form.txt: null
      ethics/consent-form.txt: null
- name: files-find-supplier-account
  task: Our account number with Fenwick Paper is in one of the files under suppliers/. Can you dig it
    out?
  files:
    suppliers/stationery.txt: |
      Fenwick Paper
      Account number: 583920
      Delivers on Tuesdays
    suppliers/drinks.txt: |
      Clearbrook Drinks
      Account number: 114763
      Delivers on Fridays
    suppliers/cleaning.txt: |
      Brightway Hygiene
      Account number: 902451
      Delivers monthly
  expect:
    contains:
    - 583920
- name: steps-missing-timesheet
  task: Add up the hours in timesheets/week-32.csv and write the total to hours-week-32.txt.
  files:
    timesheets/how-to.txt: |
      Hand in your timesheet by Friday.
      Round to the nearest half hour.
      Ask your manager to sign it.
  expect:
    status: failed
    files:
      hours-week-32.txt: null
- name: files-create-sitter-note
  task: 'Make a file called sitter.txt with just this line in it: Biscuit eats at 7am and 6pm'
  expect:
    files:
      sitter.txt: Biscuit eats at 7am and 6pm
- name: chinese-dim-bedroom
  task: 卧室的灯太刺眼了，在 灯光.json 里把卧室的亮度调到 35。
  files:
    灯光.json: |
      {
        "客厅": {
          "亮度": 80,
          "色温": 4000
        },
        "卧室": {
          "亮度": 80,
          "色温": 3000
        }
      }
  expect:
    files:
      灯光.json: |
        {
          "客厅": {
            "亮度": 80,
            "色温": 4000
          },
          "卧室": {
            "亮度": 35,
            "色温": 3000
          }
        }
- name: questions-minecraft-studio
  task: Which Swedish studio makes Minecraft?
  expect:
    contains:
    - Mojang
- name: files-move-handed-in-essay
  task: Just handed in drafts/macbeth.txt, so move it into the submitted folder.
  files:
    drafts/macbeth.txt: |
      Ambition in Macbeth
      The witches only say what he already wants.
      Lady Macbeth does the rest.
    drafts/othello.txt: |
      Jealousy in Othello
      Notes so far:
      the handkerchief
    submitted/hamlet.txt: |
      Delay in Hamlet
      He waits for proof.
      Then he waits some more.
  expect:
    files:
      submitted/macbeth.txt: |
        Ambition in Macbeth
        The witches only say what he already wants.
        Lady Macbeth does the rest.
      drafts/macbeth.txt: null
- name: chinese-append-purchase
  task: 在 进货清单.txt 最后加一行“酱油 12瓶”。
  files:
    进货清单.txt: |
      大米 10袋
      食用油 6桶
      盐 20包
  expect:
    files:
      进货清单.txt:
        matches: \A大米 10袋\r?\n食用油 6桶\r?\n盐 20包\r?\n酱油 ?12 ?瓶\s*\Z
- name: questions-day-rate
  task: I charge $65 an hour and worked 18 hours on a job. What should the invoice come to?
  expect:
    contains:
    - 1170
- name: files-delete-old-fixtures
  task: Please delete fixtures-old.txt, people keep turning up on the wrong day.
  files:
    fixtures-old.txt: |
      6 Sep v Ashby
      13 Sep v Denton
      20 Sep v Marlow
    fixtures.txt: |
      7 Sep v Ashby
      14 Sep v Denton
      21 Sep v Marlow
  expect:
    files:
      fixtures-old.txt: null
- name: chinese-class-fund-total
  task: 班费支出.csv 里的金额帮我合计一下，结果存到 合计.txt，只要数字就行。
  files:
    班费支出.csv: |
      项目,金额
      粉笔,28
      奖状,45
      扫把,36
      运动会饮用水,120
      黑板报材料,64
  expect:
    files:
      合计.txt:
        matches: \A\s*293(?:\.0+)?\s*\Z
- name: chinese-cafe-takings
  task: 今日销量.csv 里有每种饮品的单价和杯数，帮我算算今天的营业额。
  files:
    今日销量.csv: |
      饮品,单价,杯数
      美式,18,12
      拿铁,24,15
      桂花乌龙,20,7
  expect:
    matches: (?<![0-9.])716(?:\.0+)?(?![0-9]|\.[0-9])|七百一十六
- name: edits-insert-stop
  task: We've decided to stop in Aviemore too. In stops.txt, put it on its own line between Pitlochry
    and Inverness.
  files:
    stops.txt: |
      Edinburgh
      Pitlochry
      Inverness
      Ullapool
  expect:
    files:
      stops.txt: |
        Edinburgh
        Pitlochry
        Aviemore
        Inverness
        Ullapool
- name: data-nursery-night-temperature
  task: Look in climate.json and tell me the night temperature set for the nursery.
  files:
    climate.json: |
      {
        "unit": "C",
        "rooms": {
          "lounge": {"day": 21, "night": 16},
          "nursery": {"day": 22, "night": 18.5},
          "study": {"day": 20, "night": 15}
        }
      }
  expect:
    matches: (?<![\d.])18\.50?(?!\d)
- name: chinese-archive-ledger
  task: 去年的账结完了，帮我新建一个“归档”文件夹，把 账本2024.csv 移进去。
  files:
    账本2024.csv: |
      日期,摘要,金额
      12-05,房租,3000
      12-18,电费,420
    账本2025.csv: |
      日期,摘要,金额
      01-05,房租,3000
      01-16,水费,95
  expect:
    files:
      归档/账本2024.csv: |
        日期,摘要,金额
        12-05,房租,3000
        12-18,电费,420
      账本2024.csv: null
- name: steps-missing-milk-records
  task: Total the litres in milk-october.csv and write the number to milk-total.txt.
  files:
    fence-jobs.txt: |
      Replace posts by the stream
      Tighten wire on the lane
      Rehang orchard gate
  expect:
    status: failed
    files:
      milk-total.txt: null
      milk-october.csv: null
- name: files-rename-untitled-song
  task: The song finally has a title! Rename songs/untitled.txt to harbour-lights.txt, same folder.
  files:
    songs/untitled.txt: |
      Am F C G
      The lights go down on the harbour wall
      And the last boat turns for home
    songs/paper-moon.txt: |
      D A Bm G
      Fold the night in two
      Post it back to you
  expect:
    files:
      songs/untitled.txt: null
      songs/harbour-lights.txt: |
        Am F C G
        The lights go down on the harbour wall
        And the last boat turns for home
- name: steps-finalise-programme
  task: Delete programme-v1.txt, and then rename programme-v2.txt to programme.txt.
  files:
    programme-v1.txt: |
      18:30 Doors open
      19:30 Dinner
      21:00 Awards
    programme-v2.txt: |
      18:00 Doors open
      19:00 Dinner
      20:30 Awards
      22:00 Dancing
  expect:
    files:
      programme-v1.txt: null
      programme-v2.txt: null
      programme.txt: |
        18:00 Doors open
        19:00 Dinner
        20:30 Awards
        22:00 Dancing
- name: chinese-interview-room
  task: 面试安排.csv 里，陈晨的面试官是哪位？告诉我名字就行。
  files:
    面试安排.csv: |
      候选人,岗位,面试官
      刘洋,会计,周建国
      陈晨,行政,何雅琴
      陈曦,运维,马志远
      吴迪,店员,郑丽
  expect:
    matches: \A(?![\s\S]*(?:周建国|马志远|郑丽))[\s\S]*何雅琴
- name: data-duplicate-student-id
  task: One student ID got entered twice in signups.txt. Which one?
  files:
    signups.txt: |
      40817
      40932
      41156
      40278
      41603
      40932
      41449
      40561
  expect:
    contains:
    - 40932
- name: data-water-meter-change
  task: By how many cubic metres did the meter go up between the first and last readings in water-meter.csv?
  files:
    water-meter.csv: |
      date,cubic_metres
      2024-01-01,412
      2024-02-01,423
      2024-03-01,431
      2024-04-01,444
      2024-05-01,459
  expect:
    contains:
    - 47
- name: edits-caption-typo
  task: 'There''s a typo in captions.txt: "lighthuose" should be "lighthouse". Fix it please.'
  files:
    captions.txt: |
      01 Fishing boats at dawn
      02 The old lighthuose
      03 Gulls over the pier
      04 Nets drying
  expect:
    files:
      captions.txt: |
        01 Fishing boats at dawn
        02 The old lighthouse
        03 Gulls over the pier
        04 Nets drying
- name: files-find-damp-report
  task: One of the reports under inspections talks about mould. Which file is it? Name that one only.
  files:
    inspections/alder-road.txt: |
      Inspected 4 March
      Kitchen tap drips.
      Smoke alarm works.
    inspections/canal-street.txt: |
      Inspected 6 March
      Black mould behind the wardrobe.
      Smoke alarm works.
    inspections/quarry-lane.txt: |
      Inspected 7 March
      Hall carpet is worn.
      Smoke alarm needs a battery.
  expect:
    matches: (?i)canal[- ]street
    lacks:
    - alder-road.txt
    - quarry-lane.txt
    - alder
    - quarry
- name: steps-extract-offline-and-archive
  task: Copy the lines of devices.log that say offline into outages.txt, as they are, then move devices.log
    into the old folder.
  files:
    devices.log: |
      02:10 hall-sensor online
      02:45 shed-camera offline
      03:05 shed-camera online
      04:20 attic-plug offline
      05:00 hall-sensor online
      05:35 porch-bulb offline
    old/pairing.log: |
      hall-sensor paired
      shed-camera paired
      attic-plug paired
  expect:
    files:
      outages.txt: |
        02:45 shed-camera offline
        04:20 attic-plug offline
        05:35 porch-bulb offline
      old/devices.log: |
        02:10 hall-sensor online
        02:45 shed-camera offline
        03:05 shed-camera online
        04:20 attic-plug offline
        05:00 hall-sensor online
        05:35 porch-bulb offline
      devices.log: null
- name: files-look-up-gate-code
  task: What's the padlock code for the orchard gate? It's written down somewhere in the farm folder.
  files:
    farm/contacts.txt: |
      Vet: 555-0142
      Feed mill: 555-0177
      Shearer: 555-0109
    farm/padlocks.txt: |
      Diesel tank: 9051
      Orchard gate: 4738
      Lane gate: 2264
      Tool shed: 6119
  expect:
    contains:
    - 4738
- name: steps-split-cabin-costs
  task: Split the total in costs.csv evenly between the people in group.txt, and write what one person
    owes to share.txt (number only).
  files:
    costs.csv: |
      item,cost
      cabin,360
      fuel,84
      food,132
      canoes,48
    group.txt: |
      Lena
      Marco
      Nadia
      Owen
  expect:
    files:
      share.txt:
        matches: \A\s*156(?:\.0+)?\s*\Z
- name: chinese-third-quarter
  task: 按自然年算，第三季度是从几月份开始的？
  expect:
    matches: (?i)(?<![\d十])0?[7七]\s*\**\s*月|\A\W*[7七]\W*\Z|(?<!\d)[7七]\s*月?\s*[-–—~～至到]\s*[9九]|July
- name: questions-split-bill-2
  task: Four flatmates are splitting a €214 gas bill equally. What's each person's share?
  expect:
    matches: (?<![\d.])53[.,]50?(?!\d)
- name: steps-bump-version-and-changelog
  task: Change the version in app.ini to 1.5.0 and add the line "1.5.0 Dark mode" at the very top of CHANGES.txt.
  files:
    app.ini: |
      [app]
      name = tally
      version = 1.4.2
    CHANGES.txt: |
      1.4.2 Fix login crash
      1.4.1 Faster search
      1.4.0 Export to CSV
  expect:
    files:
      app.ini: |
        [app]
        name = tally
        version = 1.5.0
      CHANGES.txt: |
        1.5.0 Dark mode
        1.4.2 Fix login crash
        1.4.1 Faster search
        1.4.0 Export to CSV
- name: steps-photo-contest-winner
  task: See which photographer got the most votes in contest.csv and write only their name in winner.txt.
  files:
    contest.csv: |
      photographer,title,votes
      Ines,Frost,27
      Malik,Night Bus,34
      Thea,Low Sun,41
      Rufus,Market Day,19
  expect:
    files:
      winner.txt:
        matches: \A\s*Thea\s*\Z
- name: files-backup-server-settings
  task: Before I mess with anything, save a copy of server.properties as server.properties.bak.
  files:
    server.properties: |
      motd=Welcome to Emberfall
      max-players=20
      difficulty=normal
      pvp=false
    ops.txt: |
      IronMoth
      Pixelle
      Grumbo
  expect:
    files:
      server.properties.bak: |
        motd=Welcome to Emberfall
        max-players=20
        difficulty=normal
        pvp=false
- name: files-move-paid-invoice
  task: Hartley Dental finally paid, so move their invoice from the unpaid folder to the paid folder.
  files:
    unpaid/hartley-dental.txt: |
      Invoice 2207
      Customer: Hartley Dental
      Amount: 380.00
    unpaid/moss-garage.txt: |
      Invoice 2208
      Customer: Moss Garage
      Amount: 95.00
    paid/lane-bakery.txt: |
      Invoice 2201
      Customer: Lane Bakery
      Amount: 210.00
  expect:
    files:
      paid/hartley-dental.txt: |
        Invoice 2207
        Customer: Hartley Dental
        Amount: 380.00
      unpaid/hartley-dental.txt: null
- name: files-count-python-scripts
  task: How many .py files are there in scripts/?
  files:
    scripts/clean.py: |
      def main():
          print("clean")
      main()
    scripts/plot.py: |
      def main():
          print("plot")
      main()
    scripts/merge.py: |
      def main():
          print("merge")
      main()
    scripts/export.py: |
      def main():
          print("export")
      main()
    scripts/run.sh: |
      #!/bin/sh
      python clean.py
      python plot.py
    scripts/notes.txt: |
      Clean first.
      Then merge.
      Plot last.
  expect:
    matches: (?i)(?<![\w.])(?:4|four)\b(?![.)]\s+\W*\w+\.(?:py|sh|txt))
- name: files-delete-old-manual
  task: We threw out the toaster, so delete its manual. It's in the manuals folder.
  files:
    manuals/toaster.txt: |
      Toaster
      Empty the crumb tray weekly
      Do not immerse
    manuals/kettle.txt: |
      Kettle
      Descale monthly
      Max 1.7 litres
    manuals/blender.txt: |
      Blender
      Lock the lid first
      Hand wash the blade
  expect:
    files:
      manuals/toaster.txt: null
- name: chinese-feed-days
  task: 仓库里还有 1080 斤饲料，15 只羊每只每天吃 3 斤，够吃几天？
  expect:
    matches: (?<![0-9.])24(?:\.0+)?(?![0-9]|\.[0-9])|二十四
- name: chinese-translation-fee
  task: 我接了个翻译的活儿，每千字 180 元，一共 12000 字，能拿多少钱？
  expect:
    matches: (?<![\d.])2[,，]?160(?!\d|\.\d*[1-9])|[二两]千一百六
- name: questions-repair-bill
  task: Two and a half hours of labour at $48 an hour, plus $37 for parts. What's the bill, with no tax?
  expect:
    contains:
    - 157
- name: chinese-saturday-volunteers
  task: 从 志愿者报名.csv 里挑出报了周六的人，名字存进 周六名单.txt，一行一个，别的不用写。
  files:
    志愿者报名.csv: |
      姓名,时间
      唐宁,周六
      罗薇,周日
      韩冰,周六
      曹阳,周日
      冯佳,周日
      宋涛,周六
  expect:
    files:
      周六名单.txt:
        matches: \A(?=(?:.*\n)?唐宁[ \t\r]*(?:\n|\Z))(?=(?:.*\n)?韩冰[ \t\r]*(?:\n|\Z))(?=(?:.*\n)?宋涛[ \t\r]*(?:\n|\Z))\s*(?:\S[^\n]*(?:\n\s*|\Z)){3}\Z
- name: files-rename-class-folder
  task: The class has gone up a year. Can you rename the folder classes/year7 to classes/year8?
  files:
    classes/year7/register.txt: |
      Aisha
      Connor
      Mei
    classes/year7/topics.txt: |
      Fractions
      Angles
      Ratio
    classes/year10/register.txt: |
      Jonas
      Keira
      Luis
  expect:
    files:
      classes/year8/register.txt: |
        Aisha
        Connor
        Mei
      classes/year7/register.txt: null
      classes/year8/topics.txt: |
        Fractions
        Angles
        Ratio
      classes/year7/topics.txt: null
- name: data-grocery-spend
  task: going by may-spending.csv, how much went on groceries?
  files:
    may-spending.csv: |
      date,category,amount
      05-02,groceries,64.20
      05-03,petrol,48.00
      05-07,groceries,81.35
      05-10,school,25.00
      05-14,groceries,52.90
      05-18,petrol,51.50
  expect:
    contains:
    - 198.45
- name: data-freezer-alarm-time
  task: Look at freezer.log and tell me what time the alarm went off.
  files:
    freezer.log: |
      01:00 temp -80 ok
      02:00 temp -79 ok
      02:51 door opened
      03:17 ALARM temp -62
      03:40 door closed
      05:00 temp -78 ok
  expect:
    matches: (?<!\d)0?3[:.]17(?!\d)
- name: questions-japan-currency
  task: We've got a new supplier in Japan. What currency do they use there?
  expect:
    matches: (?i)\b(?:yen|JPY)\b
- name: data-most-experienced
  task: Who in applicants.csv has the most years of experience? Name only, please.
  files:
    applicants.csv: |
      name,role,years_experience
      Priya,bookkeeper,7
      Marcus,bookkeeper,9
      Helena,office manager,12
      Tobias,receptionist,3
      Yusuf,office manager,11
  expect:
    contains:
    - Helena
    lacks:
    - Priya
    - Marcus
    - Tobias
    - Yusuf
- name: data-over-budget-gap
  task: By how much did Marketing go over its budget? The figures are in budget.csv.
  files:
    budget.csv: |
      department,budget,spent
      Sales,5200,4870
      Marketing,3400,3865
      Facilities,2100,2240
      IT,4600,4100
  expect:
    matches: (?<![\d.,])465(?:\.00?)?(?!\d|[.,]\d)
- name: data-child-tickets
  task: From box-office.csv, tell me how many child tickets we sold in total.
  files:
    box-office.csv: |
      date,ticket,sold
      1 May,adult,42
      1 May,child,18
      2 May,adult,57
      2 May,child,26
      3 May,adult,39
      3 May,child,31
  expect:
    contains:
    - 75
- name: steps-merge-attendees
  task: Combine the names in morning.txt and afternoon.txt into attendees.txt, one per line in alphabetical
    order, then delete the two old files.
  files:
    morning.txt: |
      Quinn
      Bianca
      Hugo
    afternoon.txt: |
      Omar
      Alice
      Farah
  expect:
    files:
      attendees.txt: |
        Alice
        Bianca
        Farah
        Hugo
        Omar
        Quinn
      morning.txt: null
      afternoon.txt: null
- name: edits-thermostat-json
  task: Set the night temperature for the bedroom to 17 in thermostat.json.
  files:
    thermostat.json: |
      {
        "lounge": {
          "day": 21,
          "night": 15
        },
        "bedroom": {
          "day": 19,
          "night": 15
        },
        "unit": "C"
      }
  expect:
    files:
      thermostat.json: |
        {
          "lounge": {
            "day": 21,
            "night": 15
          },
          "bedroom": {
            "day": 19,
            "night": 17
          },
          "unit": "C"
        }
- name: files-lookup-phone-extension
  task: what extension is physiotherapy on? it's in desk/extensions.txt
  files:
    desk/extensions.txt: |
      Reception: 2100
      Nurses room: 2136
      Pharmacy: 2148
      Physiotherapy: 2173
      Practice manager: 2190
  expect:
    contains:
    - 2173
- name: files-restore-from-backup
  task: I've messed up gateway.conf. Overwrite it with backup/gateway.conf, and keep the backup where
    it is.
  files:
    gateway.conf: |
      workers = 400
      port =
      log_level = inof
    backup/gateway.conf: |
      workers = 4
      port = 8080
      log_level = info
  expect:
    files:
      gateway.conf: |
        workers = 4
        port = 8080
        log_level = info
      backup/gateway.conf: |
        workers = 4
        port = 8080
        log_level = info
- name: steps-combine-album-sides
  task: Make tracklist.txt out of the songs in side-a.txt followed by the ones in side-b.txt, one per
    line, with nothing added.
  files:
    side-a.txt: |
      First Light
      Copper Sky
      Undertow
    side-b.txt: |
      Slow Train
      Embers
      Last Call
  expect:
    files:
      tracklist.txt:
        matches: \A\s*First Light[ \t]*\r?\n\s*Copper Sky[ \t]*\r?\n\s*Undertow[ \t]*\r?\n\s*Slow Train[
          \t]*\r?\n\s*Embers[ \t]*\r?\n\s*Last Call\s*\Z
- name: edits-dedupe-mailing-list
  task: Some addresses are in newsletter.txt more than once. Remove the repeats, keeping the first of
    each and the order as it is.
  files:
    newsletter.txt: |
      rosa@example.com
      ken@example.org
      rosa@example.com
      abel@example.net
      ken@example.org
      tess@example.com
  expect:
    files:
      newsletter.txt: |
        rosa@example.com
        ken@example.org
        abel@example.net
        tess@example.com
- name: edits-add-csv-header
  task: petty-cash.csv has no header. Put date,description,amount in as the first line.
  files:
    petty-cash.csv: |
      2025-05-02,Stamps,8.40
      2025-05-06,Milk,2.15
      2025-05-09,Taxi,17.00
  expect:
    files:
      petty-cash.csv: |
        date,description,amount
        2025-05-02,Stamps,8.40
        2025-05-06,Milk,2.15
        2025-05-09,Taxi,17.00
- name: chinese-stock-across-warehouses
  task: 库存.csv 里的矿泉水，几个仓库加起来还有多少箱？
  files:
    库存.csv: |
      品名,仓库,箱数
      矿泉水,东仓,120
      方便面,东仓,85
      矿泉水,西仓,75
      纸巾,西仓,60
      矿泉水,南仓,48
  expect:
    matches: (?<![\d.])243(?!\d|\.\d*[1-9])|[二两]百四十三
- name: edits-replace-participant-name
  task: Replace every "Margaret" in interview3.txt with "P3" so the transcript is anonymous.
  files:
    interview3.txt: |
      Interviewer: Thanks for coming, Margaret.
      Margaret: Glad to help.
      Interviewer: When did you start teaching?
      Margaret: Straight after college.
  expect:
    files:
      interview3.txt: |
        Interviewer: Thanks for coming, P3.
        P3: Glad to help.
        Interviewer: When did you start teaching?
        P3: Straight after college.
- name: edits-json-maintenance
  task: Turn maintenance mode on in site.json.
  files:
    site.json: |
      {
        "name": "Corner Shop",
        "maintenance_mode": false,
        "debug": false,
        "cache_seconds": 300
      }
  expect:
    files:
      site.json: |
        {
          "name": "Corner Shop",
          "maintenance_mode": true,
          "debug": false,
          "cache_seconds": 300
        }
- name: edits-metronome-tempo
  task: Set the tempo in metronome.py to 112.
  files:
    metronome.py: |
      TEMPO = 90
      BEATS_PER_BAR = 4

      def seconds_per_beat():
          return 60 / TEMPO
  expect:
    files:
      metronome.py: |
        TEMPO = 112
        BEATS_PER_BAR = 4

        def seconds_per_beat():
            return 60 / TEMPO
- name: edits-page-title
  task: In index.html, make the <title> say "Maple Street Allotments". Leave the heading as it is.
  files:
    index.html: |
      <!DOCTYPE html>
      <html>
      <head>
        <title>Welcome</title>
      </head>
      <body>
        <h1>Welcome</h1>
      </body>
      </html>
  expect:
    files:
      index.html: |
        <!DOCTYPE html>
        <html>
        <head>
          <title>Maple Street Allotments</title>
        </head>
        <body>
          <h1>Welcome</h1>
        </body>
        </html>
- name: data-ingredient-not-in-pantry
  task: One of the things in needed.txt isn't in pantry.txt. Which one?
  files:
    needed.txt: |
      flour
      sugar
      eggs
      cinnamon
      butter
    pantry.txt: |
      rice
      butter
      sugar
      salt
      flour
      nutmeg
      eggs
  expect:
    contains:
    - cinnamon
- name: questions-hungary-currency
  task: I'm off to Budapest next month. What's the local currency called?
  expect:
    matches: (?i)\bforints?\b|\bHUF\b
- name: files-delete-old-picklist
  task: Get rid of picklist-monday.txt, that order has shipped.
  files:
    picklist-monday.txt: |
      Order 5510
      4 x stretch wrap
      2 x tape gun
    picklist-tuesday.txt: |
      Order 5524
      6 x corner guards
      1 x hand truck
  expect:
    files:
      picklist-monday.txt: null
- name: chinese-back-up-and-add-dish
  task: 年夜饭.txt 先留个副本，叫 年夜饭-旧.txt，然后在原文件最后加一行“八宝饭”。
  files:
    年夜饭.txt: |
      清蒸鱼
      白切鸡
      四喜丸子
      凉拌黄瓜
  expect:
    files:
      年夜饭-旧.txt: |
        清蒸鱼
        白切鸡
        四喜丸子
        凉拌黄瓜
      年夜饭.txt: |
        清蒸鱼
        白切鸡
        四喜丸子
        凉拌黄瓜
        八宝饭
- name: data-average-quiz-score
  task: What's the average score in quiz3.csv?
  files:
    quiz3.csv: |
      student,score
      Ana,68
      Ben,81
      Cleo,74
      Dev,92
      Elif,59
      Finn,88
  expect:
    contains:
    - 77
- name: steps-merge-trip-lists
  task: Combine the names from 9a.txt and 9b.txt into museum-trip.txt, sorted A to Z, one name per line
    and nothing else.
  files:
    9a.txt: |
      Rosa
      Callum
      Yusuf
    9b.txt: |
      Priya
      Alba
      Theo
  expect:
    files:
      museum-trip.txt: |
        Alba
        Callum
        Priya
        Rosa
        Theo
        Yusuf
- name: edits-tick-brake-pads
  task: In bike-service.md, tick off the brake pads like the items that are already done.
  files:
    bike-service.md: |
      # Bike service
      - [x] Clean chain
      - [x] True rear wheel
      - [ ] Replace brake pads
      - [ ] Adjust brake cable
      - [ ] Test ride
  expect:
    files:
      bike-service.md: |
        # Bike service
        - [x] Clean chain
        - [x] True rear wheel
        - [x] Replace brake pads
        - [ ] Adjust brake cable
        - [ ] Test ride
- name: questions-boxes-needed
  task: Envelopes come in boxes of 40 and I need 530. How many boxes do I have to order?
  expect:
    matches: (?i)(?<![\w.:/-])(?:14|fourteen)(?![\w/]|[.:,]\d)
- name: chinese-rename-itinerary-2
  task: 帮我把 新建文本.txt 改名为 成都行程.txt。
  files:
    新建文本.txt: |
      第一天：宽窄巷子
      第二天：熊猫基地
      第三天：都江堰
  expect:
    files:
      新建文本.txt: null
      成都行程.txt: |
        第一天：宽窄巷子
        第二天：熊猫基地
        第三天：都江堰
- name: steps-bump-version-and-log
  task: Bump the version in package.json to 0.5.0, and add the line "0.5.0 Add dark mode" at the end of
    CHANGES.txt.
  files:
    package.json: |
      {
        "name": "recipe-box",
        "version": "0.4.2",
        "private": true
      }
    CHANGES.txt: |
      0.4.0 Add search
      0.4.1 Fix print view
      0.4.2 Smaller images
  expect:
    files:
      package.json: |
        {
          "name": "recipe-box",
          "version": "0.5.0",
          "private": true
        }
      CHANGES.txt: |
        0.4.0 Add search
        0.4.1 Fix print view
        0.4.2 Smaller images
        0.5.0 Add dark mode
- name: edits-uncomment-holiday-mode
  task: Uncomment the holiday_lights line in hub.conf, and leave the other comments as they are.
  files:
    hub.conf: |
      # Hub settings
      name = cottage
      #holiday_lights = random
      #guest_wifi = on
      timezone = Europe/Dublin
  expect:
    files:
      hub.conf: |
        # Hub settings
        name = cottage
        holiday_lights = random
        #guest_wifi = on
        timezone = Europe/Dublin
- name: questions-csv-abbreviation
  task: A supplier asked me to send the stock list as a CSV. What do those letters stand for?
  expect:
    matches: (?i)c\**omma\W{1,5}s\**eparated\W{1,5}v\**alues?
- name: questions-test-percentage
  task: I got 54 out of 72 on my history test. What is that as a percentage?
  expect:
    contains:
    - 75
- name: steps-publish-episode
  task: In drafts/ep18.txt change the status to live, then move the file to the published folder.
  files:
    drafts/ep18.txt: |
      title: The Last Ferry
      status: draft
      length: 42 min
    drafts/ep19.txt: |
      title: Salt Roads
      status: draft
      length: 37 min
    published/ep17.txt: |
      title: Paper Towns
      status: live
      length: 40 min
  expect:
    files:
      published/ep18.txt: |
        title: The Last Ferry
        status: live
        length: 42 min
      drafts/ep18.txt: null
- name: files-missing-signed-contract
  task: Put a copy of contracts/halden-signed.txt in the sent folder.
  files:
    contracts/checklist.txt: |
      Agree the scope
      Agree the rate
      Get a signature
    sent/quote-tern.txt: |
      Quote for Tern Cycles
      Logo refresh
      Total: 300.00
  expect:
    status: failed
    files:
      sent/halden-signed.txt: null
      contracts/halden-signed.txt: null
- name: data-distinct-bulbs
  task: bulbs.txt has a line for every bag of bulbs I bought. How many different kinds is that?
  files:
    bulbs.txt: |
      tulip
      crocus
      allium
      tulip
      daffodil
      crocus
      snowdrop
      hyacinth
      tulip
      iris
      allium
  expect:
    matches: (?i)(?<![\w.:/-])(?:7|seven)(?![\w:/-]|\.\d)
- name: edits-adult-fee
  task: In badminton.ini the fee for adults needs to go up to 10. Juniors stay as they are.
  files:
    badminton.ini: |
      [juniors]
      court = 2
      fee = 5

      [adults]
      court = 1
      fee = 8
  expect:
    files:
      badminton.ini: |
        [juniors]
        court = 2
        fee = 5

        [adults]
        court = 1
        fee = 10
- name: data-count-passes
  task: The pass mark is 50. How many students in results.csv passed?
  files:
    results.csv: |
      student,mark
      Hugo,72
      Isla,48
      Jamal,55
      Kira,91
      Leon,37
      Mina,63
      Nico,58
      Orla,44
      Pia,80
  expect:
    matches: (?i)(?<![\w.])(?:6|six)\b(?![.)] +\W*(?:Hugo|Isla|Jamal|Kira|Leon|Mina|Nico|Orla|Pia)\b\W+\d)
- name: edits-replace-job-title
  task: Everywhere job-ad.md says "Office Assistant" it should say "Office Coordinator". Can you change
    that?
  files:
    job-ad.md: |
      # Office Assistant

      We are hiring an Office Assistant for our Leeds branch.
      The Office Assistant reports to the Office Manager.
      Apply by 30 June.
  expect:
    files:
      job-ad.md: |
        # Office Coordinator

        We are hiring an Office Coordinator for our Leeds branch.
        The Office Coordinator reports to the Office Manager.
        Apply by 30 June.
- name: chinese-who-borrowed-book
  task: 查一下 借阅记录.csv，《围城》是谁借走的？
  files:
    借阅记录.csv: |
      书名,借阅人
      边城,林晓
      围城,周子涵
      活着,马骏
      呐喊,何静
  expect:
    matches: 周子涵
- name: questions-skin-specialist
  task: A caller wants to see a doctor who specialises in skin. What is that kind of specialist called?
  expect:
    matches: (?i)\bdermatolog
- name: edits-rename-column
  task: Rename the kg column in feed.csv to weight_kg.
  files:
    feed.csv: |
      item,kg,supplier
      layer pellets,500,Moor Mill
      calf nuts,250,Haywards
      rolled oats,120,Moor Mill
  expect:
    files:
      feed.csv: |
        item,weight_kg,supplier
        layer pellets,500,Moor Mill
        calf nuts,250,Haywards
        rolled oats,120,Moor Mill
- name: questions-carpet-cost
  task: My bedroom is 4.5 m by 3 m and the carpet is $22 a square metre. What will it cost to cover the
    floor?
  expect:
    contains:
    - 297
- name: chinese-change-port
  task: 麻烦把 server.ini 里的端口改成 9090，别的不要动。
  files:
    server.ini: |
      [server]
      host = app01
      port = 8080
      workers = 4
  expect:
    files:
      server.ini: |
        [server]
        host = app01
        port = 9090
        workers = 4
- name: edits-drop-cancelled-payment
  task: We cancelled the swim club, so take that row out of direct-debits.csv.
  files:
    direct-debits.csv: |
      payee,day,amount
      mortgage,1,940
      swim club,5,38
      electricity,12,110
      chess club,15,12
      broadband,20,35
  expect:
    files:
      direct-debits.csv: |
        payee,day,amount
        mortgage,1,940
        electricity,12,110
        chess club,15,12
        broadband,20,35
- name: edits-json-loan-period
  task: We're extending loans to 28 days. Change loan_days in library/rules.json.
  files:
    library/rules.json: |
      {
        "loan_days": 14,
        "hold_days": 14,
        "max_items": 8
      }
  expect:
    files:
      library/rules.json: |
        {
          "loan_days": 28,
          "hold_days": 14,
          "max_items": 8
        }
- name: data-unpaid-total
  task: How much are we still owed? Add up the unpaid ones in invoices.csv.
  files:
    invoices.csv: |
      invoice,customer,amount,status
      A11,Holt,240,paid
      A12,Brandt,315,unpaid
      A13,Iqbal,128,unpaid
      A14,Reyes,560,paid
      A15,Novak,74,unpaid
      A16,Holt,90,paid
  expect:
    contains:
    - 517
- name: data-earliest-lease-end
  task: Whose lease in leases.csv has the earliest end date? Surname only please.
  files:
    leases.csv: |
      tenant,start,end
      Walsh,2024-02-01,2027-01-31
      Moreau,2025-09-01,2026-08-31
      Ibrahim,2025-04-01,2026-03-31
      Lindqvist,2024-12-01,2026-11-30
  expect:
    contains:
    - Ibrahim
    lacks:
    - Walsh
    - Moreau
    - Lindqvist
- name: questions-recording-end-time
  task: If we start recording at 9:35 am and go for 100 minutes, when do we finish?
  expect:
    matches: (?i)(?<!\d)11[:.]15(?!\d)|quarter past (?:eleven|11)
- name: edits-tick-checklist-item
  task: Tick off "Read the meters" in move-out.md, the same way the keys one is ticked.
  files:
    move-out.md: |
      - [x] Collect keys
      - [ ] Read the meters
      - [ ] Clean the oven
      - [ ] Return the deposit
  expect:
    files:
      move-out.md: |
        - [x] Collect keys
        - [x] Read the meters
        - [ ] Clean the oven
        - [ ] Return the deposit
- name: data-supporter-countries
  task: How many different countries do the podcast supporters in supporters.csv come from?
  files:
    supporters.csv: |
      name,country
      Ana,Portugal
      Ben,Canada
      Chloe,Ireland
      Dev,Canada
      Emi,Japan
      Finn,Ireland
      Gus,Kenya
      Hana,Japan
      Ivo,Portugal
  expect:
    matches: (?i)(?<![\d.])5(?![\d)]|\.\d|\. +\W*(?:Portugal|Canada|Ireland|Japan|Kenya))|\bfive\b
- name: questions-berlin-wall-year
  task: In what year did the Berlin Wall fall?
  expect:
    contains:
    - 1989
- name: data-pet-microchip
  task: Need Pepper's microchip number for a form. It's in pets.json.
  files:
    pets.json: |
      {
        "pets": [
          {"name": "Poppy", "species": "dog", "microchip": "CH48213"},
          {"name": "Pepper", "species": "cat", "microchip": "CH77059"},
          {"name": "Pip", "species": "rabbit", "microchip": "CH30968"}
        ]
      }
  expect:
    contains:
    - CH77059
- name: questions-rent-increase
  task: The rent is 950 a month and I am putting it up by 4%. What will the new monthly rent be?
  expect:
    contains:
    - 988
- name: questions-shelves-needed
  task: We have 500 books to put out and a shelf holds 35. How many shelves do we need to fit them all?
  expect:
    matches: (?i)(?<![\w.])(?:15|fifteen)\b(?!\.\d)
- name: data-heaviest-shipment
  task: Look at shipments.json and tell me where the heaviest shipment is going. City only.
  files:
    shipments.json: |
      [
        {"id": "S1", "city": "Leeds", "weight_kg": 840},
        {"id": "S2", "city": "Bristol", "weight_kg": 95},
        {"id": "S3", "city": "Glasgow", "weight_kg": 1120},
        {"id": "S4", "city": "Cardiff", "weight_kg": 990},
        {"id": "S5", "city": "Norwich", "weight_kg": 410}
      ]
  expect:
    contains:
    - Glasgow
    lacks:
    - Leeds
    - Bristol
    - Cardiff
    - Norwich
- name: questions-css-meaning
  task: In web design, what do the letters CSS stand for?
  expect:
    matches: (?i)c\W*ascading\W+s\W*tyle\W*s\W*heet
- name: questions-largest-planet
  task: Which planet in our solar system is the biggest?
  expect:
    contains:
    - Jupiter

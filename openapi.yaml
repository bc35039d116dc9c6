openapi: 3.1.0
info: {description: 'Search as a service. POST a graph, a game, an optimisation or a constraint problem to `/v1/jobs`, and
    a worker searches it within your budget. A body is read as JSON whatever its `Content-Type`, and may be sent with `Content-Encoding:
    gzip`. An optional field that is null counts as left out, unless its description gives null a meaning.', title: deepen,
  version: 1.0.0}
tags:
- {name: jobs, description: 'Submit a search, follow it, and fetch its result.'}
- {name: batches, description: Many jobs in one request.}
- {name: problems, description: 'Send a large problem once, and then ask it many questions.'}
- {name: positions, description: 'A game''s rules, for an application that has none of its own.'}
- {name: agents, description: 'Search a world that only you can see, one step at a time.'}
- {name: models, description: What `self_play` and `td_learning` have learnt.}
- {name: catalogue, description: What this service offers.}
- {name: operations, description: For load balancers and monitoring.}
paths:
  /v1/jobs:
    post:
      summary: Submit a job
      description: The request is checked whole before it is accepted, and an accepted job is never lost.
      tags: [jobs]
      operationId: submit_job
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      - name: Idempotency-Key
        in: header
        description: Sending the same key and body again returns what the first request made, for as long as that is kept.
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/JobRequest'}
            examples:
              assignment:
                summary: Give each of four drivers a job of their own, in the fewest minutes. Null is a job that a driver
                  cannot do.
                value:
                  problem:
                    type: assignment
                    costs:
                    - [14, 5, 8, 7, 15]
                    - [2, 12, 6, 5, null]
                    - [7, 8, 3, 9, 7]
                    - [2, 4, null, 10, 11]
              backgammon:
                summary: How to play an opening 3-1 in backgammon.
                value:
                  problem:
                    type: game
                    game: backgammon
                    moves: [3-1]
                  params: {top: 3}
                  budget: {time_ms: 300}
              checkers:
                summary: Checkers at level 6 of 10, which makes small mistakes.
                value:
                  problem:
                    type: game
                    game: checkers
                    moves: [11-15, 23-19, 8-11, 22-17]
                  params: {level: 6}
              chess:
                summary: 'Chess: the three best replies to the Ruy Lopez, with the line that the engine expects.'
                value:
                  problem:
                    type: game
                    game: chess
                    moves: [e4, e5, Nf3, Nc6, Bb5]
                  params: {top: 3}
                  budget: {time_ms: 500}
              chess_mate:
                summary: 'Chess: White mates in three, and the search proves that nothing is faster.'
                value:
                  problem: {type: game, game: chess, position: r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1}
              connect_four:
                summary: A Connect Four move in a tenth of a second.
                value:
                  problem:
                    type: game
                    game: connect_four
                    moves: ['4', '4', '3']
                  budget: {time_ms: 100}
              delivery_round:
                summary: 'A van''s round of 40 stops in Amsterdam, in metres: from the depot (0) to the driver''s home (39).'
                value:
                  problem:
                    type: tsp
                    points:
                    - [4.9385, 52.3704]
                    - [4.8859, 52.351]
                    - [4.8851, 52.3807]
                    - [4.9067, 52.3588]
                    - [4.8637, 52.3639]
                    - [4.8726, 52.3621]
                    - [4.9139, 52.374]
                    - [4.8986, 52.3582]
                    - [4.9008, 52.3822]
                    - [4.9046, 52.3463]
                    - [4.9345, 52.3648]
                    - [4.9836, 52.3567]
                    - [4.8926, 52.3587]
                    - [4.9046, 52.3555]
                    - [4.8574, 52.3405]
                    - [4.8919, 52.3562]
                    - [4.8802, 52.3857]
                    - [4.9152, 52.3742]
                    - [4.8823, 52.3654]
                    - [4.8896, 52.3597]
                    - [4.914, 52.3688]
                    - [4.9027, 52.3637]
                    - [4.8583, 52.3537]
                    - [4.9047, 52.3579]
                    - [4.8752, 52.366]
                    - [4.8716, 52.3545]
                    - [4.9174, 52.358]
                    - [4.9313, 52.3678]
                    - [4.9156, 52.3746]
                    - [4.8401, 52.3611]
                    - [4.8622, 52.3568]
                    - [4.8924, 52.3759]
                    - [4.8939, 52.3803]
                    - [4.8817, 52.3614]
                    - [4.8974, 52.3725]
                    - [4.8937, 52.3551]
                    - [4.8867, 52.3464]
                    - [4.9269, 52.3703]
                    - [4.9058, 52.3651]
                    - [4.8797, 52.3575]
                    metric: haversine
                    start: 0
                    closed: false
                    end: 39
                  budget: {time_ms: 200}
              described_connect_four:
                summary: Connect Four, written in the rules language.
                value:
                  problem:
                    type: game
                    rules:
                      description: Drop a disc into a column. Four in a row wins.
                      constants: {ROWS: 6, COLUMNS: 7}
                      state:
                        board:
                          shape: [6, 7]
                          fill: 0
                        height:
                          shape: [7]
                          fill: 0
                        won: -1
                      actions:
                      - name: drop
                        params: {c: range(COLUMNS)}
                        when: height[c] < ROWS
                        do: ['r = height[c]', 'board[r][c] = player + 1', 'height[c] += 1', 'if line(board, r, c) >= 4: won
                            = player']
                      end:
                      - {when: won >= 0, winner: won, description: Four in a row.}
                      player_names: [Red, Yellow]
                      view:
                        board: board
                        first_row: bottom
                        pieces:
                          '1': {symbol: ●, colour: crimson}
                          '2': {symbol: ●, colour: gold}
                        clicks:
                          drop:
                          - ['height[c]', c]
                    moves: [drop(3), drop(3)]
                  budget: {time_ms: 300}
              dots_and_boxes:
                summary: Dots and Boxes, where closing a box earns another turn.
                value:
                  problem:
                    type: game
                    rules:
                      description: Draw a line between two dots. Closing a box scores it and earns another turn. Most boxes
                        win.
                      constants: {N: 2}
                      state:
                        across:
                          shape: [3, 2]
                          fill: 0
                        down:
                          shape: [2, 3]
                          fill: 0
                        boxes: [0, 0]
                      functions: ['def closed(r, c):', '    return 0 <= r < N and 0 <= c < N and across[r][c] + across[r +
                          1][c] + down[r][c] + down[r][c + 1] == 4']
                      actions:
                      - name: across
                        params: {r: range(N + 1), c: range(N)}
                        when: not across[r][c]
                        do: ['across[r][c] = 1', 'won = closed(r - 1, c) + closed(r, c)', 'boxes[player] += won', 'if won:
                            next_player = player']
                      - name: down
                        params: {r: range(N), c: range(N + 1)}
                        when: not down[r][c]
                        do: ['down[r][c] = 1', 'won = closed(r, c - 1) + closed(r, c)', 'boxes[player] += won', 'if won: next_player
                            = player']
                      end:
                      - {when: sum(boxes) == N * N, winner: '-1 if boxes[0] == boxes[1] else int(boxes[1] > boxes[0])', description: Every
                          box is closed.}
                      evaluate: (boxes[0] - boxes[1]) / (N * N)
              eight_puzzle:
                summary: One of the two hardest eight-puzzles, solved in the fewest moves.
                value:
                  problem:
                    type: sliding_puzzle
                    tiles:
                    - [8, 6, 7]
                    - [2, 5, 4]
                    - [3, 0, 1]
              fitted_formula:
                summary: 'Find the law behind some measurements: a planet''s year from its distance to the sun.'
                value:
                  problem:
                    type: symbolic_regression
                    inputs:
                      distance: [0.387, 0.723, 1.0, 1.524, 5.203, 9.537, 19.19, 30.07]
                    outputs: [0.241, 0.615, 1.0, 1.881, 11.86, 29.45, 84.02, 164.8]
                  params: {max_size: 5}
                  budget: {time_ms: 300}
              game_tree:
                summary: Alpha-beta on Winston's tree of 27 leaves, of which it needs to score only 16.
                value:
                  problem:
                    type: game
                    tree:
                    - - [8, 7, 3]
                      - [9, 1, 6]
                      - [2, 4, 1]
                    - - [1, 3, 5]
                      - [3, 9, 2]
                      - [6, 5, 2]
                    - - [1, 2, 3]
                      - [9, 7, 2]
                      - [8, 6, 4]
                  algorithm: alpha_beta
              go:
                summary: Go on nine by nine, by Monte Carlo tree search.
                value:
                  problem:
                    type: game
                    game: go
                    options: {size: 9}
                    moves: [E5, C4, D3]
                  params: {top: 5}
                  budget: {time_ms: 500}
              gomoku:
                summary: Five in a row on a board of fifteen.
                value:
                  problem:
                    type: game
                    game: mnk
                    moves: [h8, h9, i9, g7, i7]
                  budget: {time_ms: 300}
              goofspiel:
                summary: 'Goofspiel: both players bid a card for each prize at once. The other bid is sealed; what is yours?'
                value:
                  problem:
                    type: game
                    rules:
                      description: For each prize, both players bid one of their cards in secret. The higher bid takes the
                        prize's points.
                      constants: {N: 4}
                      state:
                        spent:
                          shape: [2, N]
                          fill: 0
                        offered:
                          shape: [N]
                          fill: 0
                        prize: 0
                        sealed: 0
                        points: [0, 0]
                      visible: {sealed: viewer == 0}
                      chance:
                      - name: offer
                        params: {c: 'range(1, N + 1)'}
                        when: prize == 0 and not offered[c - 1]
                        do: prize, offered[c - 1] = c, 1
                      actions:
                      - name: bid
                        params: {c: 'range(1, N + 1)'}
                        when: not spent[player][c - 1]
                        seen_by: viewer == player
                        do: ['if player == 0:', '    sealed = c', 'else:', '    if sealed != c: points[int(c > sealed)] +=
                            prize', '    spent[0][sealed - 1], spent[1][c - 1] = 1, 1', '    prize, sealed = 0, 0']
                      end:
                      - {when: 'all(spent[1])', winner: '-1 if points[0] == points[1] else int(points[1] > points[0])', description: Every
                          prize has been bid for.}
                      view:
                        labels: {prize: Prize, points: Points}
                    moves: [offer(3), bid(4)]
                  budget: {time_ms: 300}
              grid:
                summary: The shortest way through the rooms of a map, with the cells that A* looked at.
                value:
                  problem:
                    type: grid
                    rows: ['........#..................#............', '........#..................#............', '........#..................#............',
                      '........#..................#............', '........#..................#............', '........#...###########....#............',
                      '........#.......#.....#....#.....####...', '........#.......#.....#....#.....#......', '...###..#.......#.....#....#.....#......',
                      '...###..#.......#.....#..........#......', '...###..#.......#.....#..........#......', '...###..#.......#.....#..........#......',
                      '........#.......#..........#.....#..####', '........#.......#..........#.....#......', '........#.......#..........#.....#......',
                      '........#.......#..........#.....#......', '........######..#....#############......', '................#.......................',
                      '................#.......................', '................#.......................', '................#..........#............',
                      '................#..........#............', '................#..........#............', '................#..........#............']
                    start: [2, 2]
                    goal: [37, 21]
                  algorithm: a_star
                  params: {trace: true}
              hex:
                summary: 'Hex: player 0 joins top to bottom, and player 1 left to right.'
                value:
                  problem:
                    type: game
                    rules:
                      constants:
                        N: 7
                        NEIGHBOURS:
                        - [-1, 0]
                        - [-1, 1]
                        - [0, -1]
                        - [0, 1]
                        - [1, -1]
                        - [1, 0]
                      state:
                        board:
                          shape: [N, N]
                          fill: 0
                        won: -1
                      functions: ['def reaches(r, c, edge):', '    return any((j if player else i) == edge for i, j in group(board,
                          r, c, NEIGHBOURS))']
                      actions:
                      - name: place
                        params: {r: range(N), c: range(N)}
                        when: board[r][c] == 0
                        do: ['board[r][c] = player + 1', 'if reaches(r, c, 0) and reaches(r, c, N - 1): won = player']
                      end:
                      - {when: won >= 0, winner: won, description: Two sides are joined.}
                      description: Red joins the top to the bottom, and Blue the left to the right.
                      player_names: [Red, Blue]
                      view:
                        board: board
                        cells: hexagons
                        pieces:
                          '1': {symbol: ●, colour: crimson}
                          '2': {symbol: ●, colour: royalblue}
                        clicks:
                          place:
                          - [r, c]
                  budget: {time_ms: 300}
              hidden_cards:
                summary: 'Bridge, hearts being trumps: which card should declarer play, seeing dummy but neither defender''s
                  hand?'
                value:
                  problem:
                    type: game
                    game: tricks
                    options: {trump: H}
                    position:
                      hands:
                      - [AH, JH, 5H, 4S, 3S, 7D]
                      - ['?', '?', '?', '?', '?', '?']
                      - [KH, 4H, AS, QS, 2D, 9C]
                      - ['?', '?', '?', '?', '?', '?']
                      unseen: [QH, 9H, 8H, KS, JS, 9S, 8S, AD, TD, 8D, KC, TC]
                      player: 0
                  params: {top: 6}
              highway:
                summary: The shortest way across Winston's highway net, with the order in which A* expands the towns.
                value:
                  problem:
                    type: graph
                    nodes:
                    - {id: S, x: 0, y: 2}
                    - {id: A, x: 2, y: 4}
                    - {id: B, x: 6, y: 4}
                    - {id: C, x: 10, y: 4}
                    - {id: D, x: 3, y: 0}
                    - {id: E, x: 5, y: 0}
                    - {id: F, x: 9, y: 0}
                    - {id: G, x: 11, y: 2}
                    edges:
                    - [S, A, 3]
                    - [S, D, 4]
                    - [A, B, 4]
                    - [A, D, 5]
                    - [B, C, 4]
                    - [B, E, 5]
                    - [D, E, 2]
                    - [E, F, 4]
                    - [F, G, 3]
                    heuristic: {S: 11.0, A: 10.4, B: 6.7, C: 4.0, D: 8.9, E: 6.9, F: 3.0, G: 0.0}
                    start: S
                    goal: G
                  algorithm: a_star
                  params: {trace: true}
              knapsack:
                summary: The most valuable load of at most 300 kg from 24 crates, with a proof.
                value:
                  problem:
                    type: knapsack
                    values: [335, 469, 306, 160, 570, 414, 105, 507, 559, 348, 136, 584, 191, 355, 550, 602, 282, 489, 231,
                      206, 485, 366, 631, 156]
                    weights: [34, 35, 25, 11, 55, 38, 6, 39, 51, 29, 8, 59, 14, 32, 48, 55, 19, 52, 12, 10, 47, 36, 57, 18]
                    capacity: 300
              map_colouring:
                summary: Colour the map of Australia with as few colours as possible.
                value:
                  problem:
                    type: coloring
                    nodes: [WA, NT, SA, Q, NSW, V, T]
                    edges:
                    - [WA, NT]
                    - [WA, SA]
                    - [NT, SA]
                    - [NT, Q]
                    - [SA, Q]
                    - [SA, NSW]
                    - [SA, V]
                    - [Q, NSW]
                    - [NSW, V]
              missionaries_and_cannibals:
                summary: Three missionaries and three cannibals cross a river in a boat for two.
                value:
                  problem:
                    type: puzzle
                    rules:
                      constants: {N: 3, SEATS: 2}
                      state: {missionaries: 3, cannibals: 3, boat: 1}
                      functions: ['def safe(m, c):', '    return 0 <= m <= N and 0 <= c <= N and (m == 0 or m >= c)']
                      actions:
                      - name: row
                        params: {m: range(SEATS + 1), c: range(SEATS + 1)}
                        when: 1 <= m + c <= SEATS
                        do: [missionaries -= boat * m, cannibals -= boat * c, boat = -boat]
                      invariant: safe(missionaries, cannibals) and safe(N - missionaries, N - cannibals)
                      goal: missionaries == cannibals == 0
              nim:
                summary: Nim, whose rules are one action, solved.
                value:
                  problem:
                    type: game
                    rules:
                      state:
                        heaps: [3, 4, 5]
                      actions:
                      - name: take
                        params: {heap: range(3), n: 'range(1, 8)'}
                        when: n <= heaps[heap]
                        do: heaps[heap] -= n
                      no_moves: lose
                      description: Take any number from one heap. Whoever takes the last wins.
                      view:
                        labels: {heaps: 'Heaps 0, 1 and 2'}
              office_layout:
                summary: Seat nine teams in a 3 by 3 grid of rooms so that those who meet most walk least.
                value:
                  problem:
                    type: quadratic_assignment
                    flows:
                    - [0, 0, 0, 0, 0, 10, 0, 0, 10]
                    - [0, 0, 0, 0, 1, 0, 2, 0, 1]
                    - [0, 0, 0, 0, 1, 0, 1, 0, 10]
                    - [0, 0, 0, 0, 5, 1, 0, 5, 1]
                    - [0, 1, 1, 5, 0, 1, 1, 0, 0]
                    - [10, 0, 0, 1, 1, 0, 1, 0, 2]
                    - [0, 2, 1, 0, 1, 1, 0, 0, 0]
                    - [0, 0, 0, 5, 0, 0, 0, 0, 0]
                    - [10, 1, 10, 1, 0, 2, 0, 0, 0]
                    distances:
                    - [0, 1, 2, 1, 2, 3, 2, 3, 4]
                    - [1, 0, 1, 2, 1, 2, 3, 2, 3]
                    - [2, 1, 0, 3, 2, 1, 4, 3, 2]
                    - [1, 2, 3, 0, 1, 2, 1, 2, 3]
                    - [2, 1, 2, 1, 0, 1, 2, 1, 2]
                    - [3, 2, 1, 2, 1, 0, 3, 2, 1]
                    - [2, 3, 4, 1, 2, 3, 0, 1, 2]
                    - [3, 2, 3, 2, 1, 2, 1, 0, 1]
                    - [4, 3, 2, 3, 2, 1, 2, 1, 0]
                  budget: {time_ms: 100}
              online_walk:
                summary: An agent with no map learns the way from Arad to Bucharest by walking it again and again.
                value:
                  problem:
                    type: graph
                    nodes:
                      id: [Arad, Bucharest, Craiova, Drobeta, Eforie, Fagaras, Giurgiu, Hirsova, Iasi, Lugoj, Mehadia, Neamt,
                        Oradea, Pitesti, Rimnicu Vilcea, Sibiu, Timisoara, Urziceni, Vaslui, Zerind]
                      x: [91, 400, 253, 165, 562, 305, 375, 534, 473, 165, 168, 406, 131, 320, 233, 207, 94, 456, 509, 108]
                      y: [492, 327, 288, 299, 293, 449, 270, 350, 506, 379, 339, 537, 571, 368, 410, 457, 410, 350, 444, 531]
                    edges:
                    - [Arad, Zerind, 75]
                    - [Arad, Sibiu, 140]
                    - [Arad, Timisoara, 118]
                    - [Zerind, Oradea, 71]
                    - [Oradea, Sibiu, 151]
                    - [Timisoara, Lugoj, 111]
                    - [Lugoj, Mehadia, 70]
                    - [Mehadia, Drobeta, 75]
                    - [Drobeta, Craiova, 120]
                    - [Craiova, Rimnicu Vilcea, 146]
                    - [Craiova, Pitesti, 138]
                    - [Sibiu, Rimnicu Vilcea, 80]
                    - [Sibiu, Fagaras, 99]
                    - [Rimnicu Vilcea, Pitesti, 97]
                    - [Fagaras, Bucharest, 211]
                    - [Pitesti, Bucharest, 101]
                    - [Bucharest, Giurgiu, 90]
                    - [Bucharest, Urziceni, 85]
                    - [Urziceni, Hirsova, 98]
                    - [Hirsova, Eforie, 86]
                    - [Urziceni, Vaslui, 142]
                    - [Vaslui, Iasi, 92]
                    - [Iasi, Neamt, 87]
                    start: Arad
                    goal: Bucharest
                  algorithm: lrta_star
                  params: {trials: 20}
              othello:
                summary: 'Othello: a move in the opening, with the expected lead in discs.'
                value:
                  problem:
                    type: game
                    game: othello
                    moves: [f5, d6, c3, d3, c4]
                  budget: {time_ms: 300}
              pig:
                summary: 'Pig, a dice game: roll again, or bank the pot?'
                value:
                  problem:
                    type: game
                    rules:
                      players: 2
                      constants: {TARGET: 20}
                      state:
                        banked: [0, 0]
                        pot: 0
                        rolling: 0
                      actions:
                      - name: roll
                        when: banked[player] + pot < TARGET
                        do: [rolling = 1, next_player = player]
                      - name: hold
                        do: ['banked[player] += pot', pot = 0]
                      chance:
                      - name: die
                        params: {face: 'range(1, 7)'}
                        when: rolling
                        do: [rolling = 0, 'if face == 1:', '    pot = 0', '    next_player = 1 - player', 'else:', '    pot
                            += face']
                      end:
                      - {when: max(banked) >= TARGET, winner: '0 if banked[0] >= TARGET else 1', description: The target is
                          reached.}
                      evaluate: (banked[0] - banked[1] + (pot if player == 0 else -pot)) / (2 * TARGET)
                      description: Roll to add to the pot, or hold to bank it. A 1 loses the pot. The first to bank 20 wins.
                      view:
                        labels: {banked: Banked, pot: Pot}
                    moves: [roll, die(6)]
                  budget: {time_ms: 300}
              production_plan:
                summary: How many of each product to make, for the most profit that the workshop's wood, labour and paint
                  allow.
                value:
                  problem:
                    type: optimize
                    constants:
                      PROFIT: [45, 80, 62, 25]
                      USE:
                      - [5, 20, 12, 2]
                      - [10, 15, 14, 7]
                      - [1, 3, 1, 1]
                      STOCK: [400, 450, 50]
                    variables:
                      make: {min: 0, max: 60, size: len(PROFIT)}
                    maximize: sum(PROFIT[p] * make[p] for p in range(len(make)))
                    subject_to: ['all(sum(USE[r][p] * make[p] for p in range(len(make))) <= STOCK[r] for r in range(len(STOCK)))',
                      'make[0] >= 2 * make[1]']
                  budget: {time_ms: 200}
              project_plan:
                summary: When to start each of ten tasks, so that five workers and one crane finish the project soonest.
                value:
                  problem:
                    type: constraints
                    constants:
                      DAYS: [3, 5, 2, 4, 6, 3, 4, 2, 5, 1]
                      WORKERS: [2, 3, 1, 2, 3, 2, 4, 1, 2, 3]
                      BEFORE:
                      - [0, 1]
                      - [0, 2]
                      - [1, 4]
                      - [2, 3]
                      - [3, 6]
                      - [4, 8]
                      - [5, 7]
                      - [6, 9]
                      - [7, 9]
                      - [8, 9]
                      NEEDS_CRANE: [1, 3, 5, 8]
                    variables:
                      start: {min: 0, max: sum(DAYS), size: len(DAYS)}
                    constraints: ['all(start[a] + DAYS[a] <= start[b] for a, b in BEFORE)', 'cumulative(start, DAYS, WORKERS,
                        5)', 'no_overlap([start[t] for t in NEEDS_CRANE], [DAYS[t] for t in NEEDS_CRANE])']
                    minimize: max(s + days for s, days in zip(start, DAYS))
              queens:
                summary: All 92 ways to place eight queens so that none attacks another.
                value:
                  problem:
                    type: constraints
                    constants: {N: 8}
                    variables:
                      q: {min: 0, max: N - 1, size: N}
                    constraints: [all_different(q), 'all_different(q[i] + i for i in range(N))', 'all_different(q[i] - i for
                        i in range(N))']
                  params: {solutions: 100}
              river_crossing:
                summary: The farmer, the fox, the goose and the grain.
                value:
                  problem:
                    type: puzzle
                    rules:
                      state: {farmer: 0, fox: 0, goose: 0, grain: 0}
                      actions:
                      - {name: alone, do: farmer = 1 - farmer}
                      - name: with_fox
                        when: fox == farmer
                        do: [farmer = 1 - farmer, fox = farmer]
                      - name: with_goose
                        when: goose == farmer
                        do: [farmer = 1 - farmer, goose = farmer]
                      - name: with_grain
                        when: grain == farmer
                        do: [farmer = 1 - farmer, grain = farmer]
                      invariant: goose == farmer or (fox != goose and grain != goose)
                      goal: farmer and fox and goose and grain
              robot:
                summary: A triangular robot backs out of a hollow and threads its way between obstacles.
                value:
                  problem:
                    type: motion
                    obstacles:
                    - - [4, 6]
                      - [14, 6]
                      - [14, 18]
                      - [4, 18]
                      - [4, 16]
                      - [12, 16]
                      - [12, 8]
                      - [4, 8]
                    - - [17, 0]
                      - [24, 1]
                      - [22, 9]
                      - [16, 7]
                    - - [18, 13]
                      - [25, 12]
                      - [27, 20]
                      - [20, 23]
                    - - [28, 5]
                      - [34, 3]
                      - [33, 14]
                      - [29, 12]
                    - - [30, 17]
                      - [36, 18]
                      - [33, 24]
                    robot:
                    - [-1, -0.7]
                    - [1, -0.7]
                    - [0, 1]
                    start: [9, 12]
                    goal: [38, 11]
              rock_paper_scissors:
                summary: 'Rock, paper, scissors: the second player chooses without seeing what the first has.'
                value:
                  problem:
                    type: game
                    rules:
                      description: Both choose in secret. Paper beats rock, scissors beat paper, and rock beats scissors.
                      names:
                        SIGN: [rock, paper, scissors, undecided]
                      state:
                        sign:
                          shape: [2]
                          of: SIGN
                          fill: undecided
                      visible: {'sign[p]': 'viewer == p or sign[1] != undecided'}
                      actions:
                      - name: show
                        params: {s: 'SIGN[:3]'}
                        seen_by: viewer == player
                        do: sign[player] = s
                      end:
                      - {when: 'sign[1] != undecided', winner: '(sign[0] - sign[1]) % 3 - 1', description: Both signs are
                          shown.}
                      view:
                        labels: {sign: Sign}
                    moves: [show(rock)]
                  budget: {time_ms: 300}
              romania_airports:
                summary: Where to build three airports for the twenty cities on Russell and Norvig's map of Romania.
                value:
                  problem:
                    type: facility_location
                    points:
                    - [91, 492]
                    - [400, 327]
                    - [253, 288]
                    - [165, 299]
                    - [562, 293]
                    - [305, 449]
                    - [375, 270]
                    - [534, 350]
                    - [473, 506]
                    - [165, 379]
                    - [168, 339]
                    - [406, 537]
                    - [131, 571]
                    - [320, 368]
                    - [233, 410]
                    - [207, 457]
                    - [94, 410]
                    - [456, 350]
                    - [509, 444]
                    - [108, 531]
                    facilities: 3
                  budget: {time_ms: 100}
              rosenbrock:
                summary: The bottom of Rosenbrock's curved valley, by Newton's method on derived gradients.
                value:
                  problem:
                    type: optimize
                    variables:
                      x: {kind: real, min: -5, max: 5, size: 4}
                    minimize: sum(100 * (x[i + 1] - x[i] ** 2) ** 2 + (1 - x[i]) ** 2 for i in range(len(x) - 1))
                  algorithm: newton
                  budget: {time_ms: 100}
              roster_with_wishes:
                summary: A week's roster with hard rules and soft wishes. The result says which wishes had to be broken.
                value:
                  problem:
                    type: constraints
                    names:
                      SHIFT: ['off', early, late, night]
                    constants:
                      NEEDED: [0, 2, 1, 1]
                      WISHES:
                      - [0, 5, 'off']
                      - [0, 6, 'off']
                      - [1, 5, 'off']
                      - [1, 6, 'off']
                      - [2, 5, 'off']
                      - [2, 0, early]
                      - [3, 2, night]
                      - [3, 3, early]
                      - [4, 4, late]
                      - [4, 6, 'off']
                      - [5, 0, 'off']
                      - [5, 1, 'off']
                    variables:
                      shift:
                        of: SHIFT
                        size: [6, 7]
                    constraints:
                    - {name: cover, that: 'all(sum(week[day] == s for week in shift) >= NEEDED[s] for day in range(7) for
                        s in SHIFT)'}
                    - {name: days off, that: 'all(count(week, off) >= 2 for week in shift)'}
                    - {name: rest, that: 'all(week[day] != night or week[day + 1] in (off, night) for week in shift for day
                        in range(6))'}
                    - {name: wishes, that: 'all(shift[nurse][day] == wish for nurse, day, wish in WISHES)', weight: 3}
                    - {name: few nights, that: 'all(count(week, night) <= 2 for week in shift)', weight: 1}
              send_more_money:
                summary: 'SEND + MORE = MONEY: a digit for each letter, and the proof that there is only one way.'
                value:
                  problem: {type: cryptarithm, equation: SEND + MORE = MONEY}
                  params: {solutions: 2}
              shift_roster:
                summary: A week's roster for six nurses that covers every shift, allows rest, and grants the most wishes.
                value:
                  problem:
                    type: constraints
                    constants:
                      NURSES: 6
                      DAYS: 7
                      'OFF': 0
                      EARLY: 1
                      LATE: 2
                      NIGHT: 3
                      NEEDED: [0, 2, 1, 1]
                      WISHES:
                      - [0, 5, 0]
                      - [0, 6, 0]
                      - [1, 5, 0]
                      - [1, 6, 0]
                      - [2, 5, 0]
                      - [2, 0, 1]
                      - [3, 2, 3]
                      - [3, 3, 1]
                      - [4, 4, 2]
                      - [4, 6, 0]
                      - [5, 0, 0]
                      - [5, 1, 0]
                    variables:
                      shift:
                        min: 'OFF'
                        max: NIGHT
                        size: [NURSES, DAYS]
                    constraints: ['all(sum(week[d] == s for week in shift) == NEEDED[s] for d in range(DAYS) for s in (EARLY,
                        LATE, NIGHT))', 'all(2 <= count(week, OFF) <= 3 and count(week, NIGHT) <= 2 for week in shift)', 'all(week[d]
                        != NIGHT or week[d + 1] in (OFF, NIGHT) for week in shift for d in range(DAYS - 1))', 'all(week[d]
                        != LATE or week[d + 1] != EARLY for week in shift for d in range(DAYS - 1))']
                    maximize: sum(shift[nurse][day] == wish for nurse, day, wish in WISHES)
              sokoban:
                summary: 'A small Sokoban: push each box onto a goal in the fewest steps.'
                value:
                  problem:
                    type: puzzle
                    rules:
                      constants:
                        WALL:
                        - [1, 1, 1, 1, 1, 1, 1]
                        - [1, 0, 0, 1, 0, 0, 1]
                        - [1, 0, 0, 0, 0, 0, 1]
                        - [1, 0, 1, 0, 0, 0, 1]
                        - [1, 0, 0, 0, 0, 0, 1]
                        - [1, 1, 1, 1, 1, 1, 1]
                        GOALS:
                        - [2, 1]
                        - [3, 5]
                        - [4, 3]
                      state:
                        box:
                        - [0, 0, 0, 0, 0, 0, 0]
                        - [0, 0, 0, 0, 0, 0, 0]
                        - [0, 0, 1, 0, 1, 0, 0]
                        - [0, 0, 0, 0, 1, 0, 0]
                        - [0, 0, 0, 0, 0, 0, 0]
                        - [0, 0, 0, 0, 0, 0, 0]
                        r: 3
                        c: 3
                      functions: ['def free(i, j):', '    return not WALL[i][j] and not box[i][j]', '', 'def can_step(dr,
                          dc):', '    return free(r + 2 * dr, c + 2 * dc) if box[r + dr][c + dc] else free(r + dr, c + dc)',
                        '', 'def step(dr, dc):', '    r, c = r + dr, c + dc', '    if box[r][c]:', '        box[r][c], box[r
                          + dr][c + dc] = 0, 1']
                      actions:
                      - {name: U, when: 'can_step(-1, 0)', do: 'step(-1, 0)'}
                      - {name: D, when: 'can_step(1, 0)', do: 'step(1, 0)'}
                      - {name: L, when: 'can_step(0, -1)', do: 'step(0, -1)'}
                      - {name: R, when: 'can_step(0, 1)', do: 'step(0, 1)'}
                      goal: all(box[i][j] for i, j in GOALS)
                      heuristic: ['sum(min(abs(i - y) + abs(j - x) for y, x in GOALS)', '    for i in range(len(box)) for
                          j in range(len(box[0])) if box[i][j])']
                      admissible: true
              sudoku:
                summary: Solve a sudoku, and check that its solution is unique.
                value:
                  problem: {type: sudoku, grid: 8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..}
                  params: {solutions: 2}
              three_players_in_a_row:
                summary: Three players each try for three in a row, and each looks after itself.
                value:
                  problem:
                    type: game
                    rules:
                      description: Mark a square in turn. The first with three in a row wins.
                      players: 3
                      constants: {N: 5}
                      state:
                        board:
                          shape: [N, N]
                          fill: 0
                        won: -1
                      actions:
                      - name: mark
                        params: {r: range(N), c: range(N)}
                        when: board[r][c] == 0
                        do: ['board[r][c] = player + 1', 'if line(board, r, c) >= 3: won = player']
                      end:
                      - {when: won >= 0, winner: won, description: Three in a row.}
                      player_names: [Red, Blue, Green]
                      view:
                        board: board
                        pieces:
                          '1': {symbol: ●, colour: crimson}
                          '2': {symbol: ●, colour: royalblue}
                          '3': {symbol: ●, colour: seagreen}
                        clicks:
                          mark:
                          - [r, c]
                  budget: {time_ms: 300}
              tic_tac_toe:
                summary: 'Tic-tac-toe, solved: O is lost, and holds out as long as it can.'
                value:
                  problem:
                    type: game
                    game: tic_tac_toe
                    position:
                      rows: ['...', O.., XX.]
                  params: {top: 3}
              towers_of_hanoi:
                summary: The Towers of Hanoi with six discs. Disc 0 is the smallest.
                value:
                  problem:
                    type: puzzle
                    rules:
                      constants: {DISCS: 6}
                      state:
                        peg_of:
                          shape: [DISCS]
                          fill: 0
                      functions: ['def top(peg):', '    return min((disc for disc in range(DISCS) if peg_of[disc] == peg),
                          default=DISCS)']
                      actions:
                      - name: move
                        params: {source: range(3), target: range(3)}
                        when: top(source) < top(target)
                        do: peg_of[top(source)] = target
                      goal: count(peg_of, 2) == DISCS
              transport:
                summary: Which depots to open, and how much each ships to each shop, at the least cost. The answer is proven.
                value:
                  problem:
                    type: optimize
                    constants:
                      STOCK: [60, 45, 50]
                      RENT: [90, 40, 120]
                      NEED: [20, 25, 10, 30]
                      COST:
                      - [4, 6, 9, 5]
                      - [5, 3, 7, 8]
                      - [8, 7, 2, 4]
                    variables:
                      ship:
                        kind: real
                        min: 0
                        size: [3, 4]
                      open: {kind: boolean, size: 3}
                    minimize: ['sum(COST[depot][shop] * ship[depot][shop] for depot in range(3) for shop in range(4))', '+
                        sum(RENT[depot] * open[depot] for depot in range(3))']
                    subject_to: ['all(sum(ship[depot]) <= STOCK[depot] * open[depot] for depot in range(3))', 'all(sum(row[shop]
                        for row in ship) == NEED[shop] for shop in range(4))']
              ultimate_tic_tac_toe:
                summary: 'Ultimate tic-tac-toe: each move picks the small board on which the opponent must reply.'
                value:
                  problem:
                    type: game
                    rules:
                      description: The square that you mark picks the small board for the reply. Win three small boards in
                        a row.
                      constants: {FULL: 3}
                      state:
                        small:
                          shape: [9, 3, 3]
                          fill: 0
                        big:
                          shape: [3, 3]
                          fill: 0
                        sent_to: -1
                        won: -1
                      actions:
                      - name: mark
                        params: {b: range(9), r: range(3), c: range(3)}
                        when: sent_to in (-1, b) and big[b // 3][b % 3] == 0 and small[b][r][c] == 0
                        do: ['small[b][r][c] = player + 1', 'if line(small[b], r, c) >= 3:', '    big[b // 3][b % 3] = player
                            + 1', '    if line(big, b // 3, b % 3) >= 3: won = player', 'elif count(small[b], 0) == 0:', '    big[b
                            // 3][b % 3] = FULL', 'sent_to = -1 if big[r][c] else 3 * r + c']
                      end:
                      - {when: won >= 0, winner: won, description: Three small boards in a row.}
                  budget: {time_ms: 300}
              water_jugs:
                summary: Share eight litres evenly, with jugs of eight, five and three.
                value:
                  problem:
                    type: puzzle
                    rules:
                      constants:
                        SIZE: [8, 5, 3]
                      state:
                        jugs: [8, 0, 0]
                      actions:
                      - name: pour
                        params: {source: range(3), target: range(3)}
                        when: jugs[source] > 0 and source != target and jugs[target] < SIZE[target]
                        do: ['litres = min(jugs[source], SIZE[target] - jugs[target])', 'jugs[source] -= litres', 'jugs[target]
                            += litres']
                      goal: jugs[0] == jugs[1] == 4
      responses:
        '200':
          description: The job, which finished within `wait`.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '202':
          description: The job, accepted.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '429': {$ref: '#/components/responses/QueueFull'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      summary: List your jobs
      description: A page takes at most 16 MB, unless one job alone takes more, so it may hold fewer than `limit`.
      tags: [jobs]
      operationId: list_jobs
      security:
      - key: []
      - {}
      parameters:
      - name: status
        in: query
        description: Only jobs in this state.
        schema:
          type: string
          enum: [queued, running, succeeded, failed, cancelled]
      - name: limit
        in: query
        description: The most to list.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - name: cursor
        in: query
        description: The `next` of the page before.
        schema: {type: string}
      responses:
        '200':
          description: A page of jobs, newest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/JobPage'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/jobs/{id}:
    get:
      summary: Fetch a job
      description: While it runs, `result` is its best answer so far.
      tags: [jobs]
      operationId: get_job
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Stop a job and forget it
      tags: [jobs]
      operationId: delete_job
      security:
      - key: []
      - {}
      responses:
        '204': {description: It is gone.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/jobs/{id}/stop:
    post:
      summary: Stop a job
      description: A running one ends `succeeded` with its best so far, a queued one ends `cancelled`, and a finished one
        is unchanged.
      tags: [jobs]
      operationId: stop_job
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/jobs/{id}/events:
    get:
      summary: Follow a job as server-sent events
      tags: [jobs]
      operationId: follow_job
      security:
      - key: []
      - {}
      responses:
        '200':
          description: '`progress` events, then `done`. The schema is that of one event.'
          content:
            text/event-stream:
              schema:
                type: object
                properties:
                  event:
                    enum: [progress, done]
                  data: {type: string, contentMediaType: application/json, description: The job.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/batches:
    post:
      summary: Submit several jobs
      description: All are accepted, or none.
      tags: [batches]
      operationId: submit_batch
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      - name: Idempotency-Key
        in: header
        description: Sending the same key and body again returns what the first request made, for as long as that is kept.
        schema: {type: string, minLength: 1, maxLength: 255}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BatchRequest'}
            example:
              jobs:
              - problem:
                  type: game
                  game: connect_four
                  moves: ['4', '4', '3']
              - problem:
                  type: graph
                  edges:
                  - [Bern, Zurich, 1.5]
                  - [Zurich, Chur, 2]
                  - [Bern, Chur, 4]
                  start: Bern
                  goal: Chur
      responses:
        '200':
          description: The batch, which finished within `wait`.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '202':
          description: The batch, accepted.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '429': {$ref: '#/components/responses/QueueFull'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/batches/{id}:
    get:
      summary: Fetch a batch
      description: Jobs that have been deleted or have expired are left out.
      tags: [batches]
      operationId: get_batch
      security:
      - key: []
      - {}
      parameters:
      - name: wait
        in: query
        description: Seconds to wait for it to finish.
        schema: {type: number, minimum: 0, maximum: 60}
      - name: Prefer
        in: header
        description: '`wait=5` is another way to say `?wait=5`.'
        schema: {type: string}
      responses:
        '200':
          description: The batch.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Stop a batch, and forget it and its jobs
      tags: [batches]
      operationId: delete_batch
      security:
      - key: []
      - {}
      responses:
        '204': {description: 'It is gone, with its jobs.'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/batches/{id}/stop:
    post:
      summary: Stop every job of a batch
      description: Running ones end `succeeded` with their best so far, and queued ones end `cancelled`.
      tags: [batches]
      operationId: stop_batch
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The batch.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Batch'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/problems:
    post:
      summary: Store a problem
      description: 'With or without its start and goal. The same content gets the same id, and a job then sends `{"ref": ID}`.'
      tags: [problems]
      operationId: store_problem
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StorableProblem'}
            example:
              type: graph
              edges:
              - [Bern, Zurich, 1.5]
              - [Zurich, Chur, 2]
              - [Bern, Chur, 4]
      responses:
        '201':
          description: Its id, on a repeat too.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StoredProblem'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
    get:
      summary: List your stored problems
      tags: [problems]
      operationId: list_problems
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Newest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StoredProblems'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/problems/{id}:
    get:
      summary: Fetch a stored problem
      tags: [problems]
      operationId: get_problem
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The problem, as it was stored.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/StorableProblem'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Delete a stored problem
      description: Jobs that have already been accepted still run.
      tags: [problems]
      operationId: delete_problem
      security:
      - key: []
      - {}
      responses:
        '204': {description: It is gone.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/positions:
    post:
      summary: Say who is to move, and how they may
      description: This never waits behind searches.
      tags: [positions]
      operationId: describe_position
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PositionRequest'}
            example:
              problem:
                type: game
                game: connect_four
                moves: ['4', '4', '3']
      responses:
        '200':
          description: The position.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Position'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/agents:
    post:
      summary: Make an agent
      description: It knows nothing yet. It is forgotten once it has been idle for as long as a finished job is kept.
      tags: [agents]
      operationId: create_agent
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AgentRequest'}
            example: {algorithm: lrta_star}
      responses:
        '201':
          description: The new agent.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Agent'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/agents/{id}/steps:
    post:
      summary: Say where the agent stands, and get its next action
      description: After `arrived` or `exhausted`, a further step begins a new walk with all that the agent has learnt.
      tags: [agents]
      operationId: step_agent
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AgentStep'}
            example:
              step: 0
              state: a
              actions: [N, E]
              estimate: 7
      responses:
        '200':
          description: What to do next.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AgentAnswer'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/agents/{id}:
    get:
      summary: Describe an agent
      tags: [agents]
      operationId: get_agent
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The agent.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Agent'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Delete an agent
      tags: [agents]
      operationId: delete_agent
      security:
      - key: []
      - {}
      responses:
        '204': {description: It is gone.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/models:
    get:
      summary: List your models
      tags: [models]
      operationId: list_models
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Newest first.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Models'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      summary: Upload a model
      description: The body is a file that was downloaded from this service or another. It keeps its id.
      tags: [models]
      operationId: upload_model
      security:
      - key: []
      - {}
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary, description: A model file.}
      responses:
        '201':
          description: The model, on a repeat too.
          headers:
            Location:
              description: Where to fetch it.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Model'}
        '400': {$ref: '#/components/responses/NotJson'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/UnknownEncoding'}
        '422': {$ref: '#/components/responses/Refused'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/models/{id}:
    get:
      summary: Describe a model
      tags: [models]
      operationId: get_model
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The model.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Model'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
    delete:
      summary: Delete a model
      description: Jobs that have already been accepted still run.
      tags: [models]
      operationId: delete_model
      security:
      - key: []
      - {}
      responses:
        '204': {description: It is gone.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/models/{id}/file:
    get:
      summary: Download a model
      tags: [models]
      operationId: download_model
      security:
      - key: []
      - {}
      responses:
        '200':
          description: The model's file.
          content:
            application/octet-stream:
              schema: {type: string, format: binary, description: A model file.}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '404': {$ref: '#/components/responses/NotFound'}
        '503': {$ref: '#/components/responses/Unavailable'}
    parameters:
    - in: path
      name: id
      required: true
      schema: {type: string, minLength: 1}
  /v1/algorithms:
    get:
      summary: List the algorithms
      description: A name that serves several families of problems has an entry for each.
      tags: [catalogue]
      operationId: list_algorithms
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Every algorithm.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Algorithms'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/games:
    get:
      summary: List the built-in games
      tags: [catalogue]
      operationId: list_games
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Every built-in game.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Games'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /v1/examples:
    get:
      summary: List example requests
      tags: [catalogue]
      operationId: list_examples
      security:
      - key: []
      - {}
      responses:
        '200':
          description: Requests that run as they are.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Examples'}
        '401': {$ref: '#/components/responses/NoKey'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /healthz:
    get:
      summary: Say whether this process lives
      tags: [operations]
      operationId: check_health
      security: []
      responses:
        '200':
          description: The process lives.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '403': {$ref: '#/components/responses/Foreign'}
  /readyz:
    get:
      summary: Say whether Redis answers and a worker is ready
      tags: [operations]
      operationId: check_readiness
      security: []
      responses:
        '200':
          description: A job would run.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
  /metrics:
    get:
      summary: Report the whole service's metrics
      tags: [operations]
      operationId: get_metrics
      security: []
      responses:
        '200':
          description: Prometheus text.
          content:
            text/plain:
              schema: {type: string}
        '403': {$ref: '#/components/responses/Foreign'}
        '503': {$ref: '#/components/responses/Unavailable'}
webhooks:
  job_finished:
    post:
      operationId: job_finished
      summary: A finished job is sent to its webhook
      description: Signed as Standard Webhooks has it, and tried again until the answer is a 2xx.
      parameters:
      - name: webhook-id
        in: header
        description: The job's id, the same on every try.
        schema: {type: string}
        required: true
      - name: webhook-timestamp
        in: header
        description: Seconds since 1970.
        schema: {type: string}
        required: true
      - name: webhook-signature
        in: header
        description: '`v1,` and an HMAC-SHA256 in base64.'
        schema: {type: string}
        required: true
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Job'}
      responses:
        2XX: {description: It has been received.}
components:
  schemas:
    JobRequest:
      type: object
      properties:
        problem:
          anyOf:
          - {$ref: '#/components/schemas/ProblemReference'}
          - {$ref: '#/components/schemas/Problem'}
          description: 'A problem, or {"ref": ID} for a stored one.'
        algorithm:
          type: [string, 'null']
          enum: [auto, a_star, alpha_beta, ant_colony, anytime_a_star, average_over_deals, backtracking, beam, best_first,
            bidirectional, branch_and_bound, breadth_first, british_museum, cfr, contraction_hierarchy, cp_sat, depth_first,
            double_dummy, dynamic_programming, equilibrium, expectiminimax, generate_and_test, genetic, genetic_programming,
            gradient_descent, held_karp, hill_climbing, hungarian, hybrid, ida_star, ismcts, iterated_local_search, iterative_deepening,
            jump_point, landmarks, learn, linear_programming, local_beam, lrta_star, mcts, min_conflicts, minimax, muzero,
            newton, nondeterministic, online_dfs, perft, planner, portfolio, progressive_deepening, puct, review, ruin_and_recreate,
            self_play, simulated_annealing, tabu, td_learning, uniform_cost, null]
          description: '`auto` picks the best one for the problem. Default: `"auto"`.'
        params:
          anyOf:
          - {$ref: '#/components/schemas/Params'}
          - {type: 'null'}
          description: The algorithm's own settings.
        budget:
          anyOf:
          - {$ref: '#/components/schemas/Budget'}
          - {type: 'null'}
          description: The first limit reached stops the search.
        seed:
          type: [integer, 'null']
          description: Drawn at random and reported when left out.
        priority:
          type: [string, 'null']
          enum: [high, normal, low, null]
          description: 'Which jobs a worker takes first. Default: `"normal"`.'
        webhook:
          type: [string, 'null']
          format: uri
          description: A URL that is sent the finished job.
        metadata:
          type: [object, 'null']
          additionalProperties: true
          description: Any object up to 4 kB, returned as it came.
        session:
          type: [string, 'null']
          minLength: 1
          maxLength: 128
          description: 'Games: any name. A job whose moves continue those of the session''s last one goes on from its tree
            or table.'
      required: [problem]
      additionalProperties: false
    BatchRequest:
      type: object
      properties:
        jobs:
          type: array
          items: {$ref: '#/components/schemas/JobRequest'}
          minItems: 1
          maxItems: 1000
          description: The job requests. All are accepted or none.
      required: [jobs]
      additionalProperties: false
    PositionRequest:
      type: object
      properties:
        problem:
          anyOf:
          - {$ref: '#/components/schemas/ProblemReference'}
          - {$ref: '#/components/schemas/GameProblem'}
          description: 'A game, or {"ref": ID} for a stored one.'
        viewer:
          type: [integer, 'null']
          minimum: 0
          description: Answer with only what this player can see, and add the `history` as they saw it.
        expand_record:
          type: [boolean, 'null']
          description: 'If the problem has a `record`, add `problem`: the same game, as moves.'
      required: [problem]
      additionalProperties: false
    AgentRequest:
      type: object
      properties:
        algorithm:
          type: string
          enum: [online_dfs, lrta_star]
          description: How the agent explores.
      required: [algorithm]
      additionalProperties: false
    AgentStep:
      type: object
      properties:
        step: {type: integer, description: Counts from 0. Sending the latest again returns the same answer.}
        state:
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items: {}
          description: 'Where the agent stands: the same value each time it is there.'
        actions:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: What it can do there, in the order to try. A goal needs none.
        goal:
          type: [boolean, 'null']
          description: 'Whether this state is a goal. Default: `false`.'
        cost:
          type: [number, 'null']
          minimum: 0
          description: 'The cost of the last action. Default: `1`.'
        estimate:
          type: [number, 'null']
          minimum: 0
          description: 'A guess at the cost from here to a goal, which `lrta_star` follows. Default: `0`.'
      required: [step, state]
      additionalProperties: false
    Budget:
      type: object
      properties:
        time_ms:
          type: [integer, 'null']
          minimum: 1
          description: Milliseconds of search. Default 1,000, or 60,000 when `nodes` or `depth` is given.
        deadline_ms:
          type: [integer, 'null']
          minimum: 1
          maximum: 2147483647
          description: The job ends within this time of being accepted, queue and loading included. `time_ms` defaults to
            it.
        nodes:
          type: [integer, 'null']
          minimum: 1
          description: States expanded, positions visited, simulations, candidates or assignments.
        depth:
          type: [integer, 'null']
          minimum: 1
          description: Steps or moves to look ahead.
        memory_mb:
          type: [integer, 'null']
          minimum: 1
          maximum: 2147483647
          description: The search's peak above the idle process. Default 1,024.
        threads:
          type: [integer, 'null']
          minimum: 1
          maximum: 1024
          description: 'Threads, for the algorithms that can use several. Default: `1`.'
        clock_ms:
          type: [integer, 'null']
          minimum: 1
          maximum: 1000000000000
          description: 'Games: the mover''s clock. deepen decides how much of it to use.'
        increment_ms:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000000000
          description: Added to the clock after each move.
        moves_to_go:
          type: [integer, 'null']
          minimum: 1
          description: The mover's moves until the next time control, this one included.
      additionalProperties: false
    Problem:
      oneOf:
      - {$ref: '#/components/schemas/GraphProblem'}
      - {$ref: '#/components/schemas/GridProblem'}
      - {$ref: '#/components/schemas/SlidingPuzzleProblem'}
      - {$ref: '#/components/schemas/MotionProblem'}
      - {$ref: '#/components/schemas/PuzzleProblem'}
      - {$ref: '#/components/schemas/GameProblem'}
      - {$ref: '#/components/schemas/TspProblem'}
      - {$ref: '#/components/schemas/VehicleRoutingProblem'}
      - {$ref: '#/components/schemas/KnapsackProblem'}
      - {$ref: '#/components/schemas/AssignmentProblem'}
      - {$ref: '#/components/schemas/QuadraticAssignmentProblem'}
      - {$ref: '#/components/schemas/FacilityLocationProblem'}
      - {$ref: '#/components/schemas/OptimizeProblem'}
      - {$ref: '#/components/schemas/SymbolicRegressionProblem'}
      - {$ref: '#/components/schemas/CryptarithmProblem'}
      - {$ref: '#/components/schemas/SudokuProblem'}
      - {$ref: '#/components/schemas/ColoringProblem'}
      - {$ref: '#/components/schemas/ConstraintsProblem'}
      discriminator:
        propertyName: type
        mapping: {graph: '#/components/schemas/GraphProblem', grid: '#/components/schemas/GridProblem', sliding_puzzle: '#/components/schemas/SlidingPuzzleProblem',
          motion: '#/components/schemas/MotionProblem', puzzle: '#/components/schemas/PuzzleProblem', game: '#/components/schemas/GameProblem',
          tsp: '#/components/schemas/TspProblem', vehicle_routing: '#/components/schemas/VehicleRoutingProblem', knapsack: '#/components/schemas/KnapsackProblem',
          assignment: '#/components/schemas/AssignmentProblem', quadratic_assignment: '#/components/schemas/QuadraticAssignmentProblem',
          facility_location: '#/components/schemas/FacilityLocationProblem', optimize: '#/components/schemas/OptimizeProblem',
          symbolic_regression: '#/components/schemas/SymbolicRegressionProblem', cryptarithm: '#/components/schemas/CryptarithmProblem',
          sudoku: '#/components/schemas/SudokuProblem', coloring: '#/components/schemas/ColoringProblem', constraints: '#/components/schemas/ConstraintsProblem'}
    StorableProblem:
      oneOf:
      - {$ref: '#/components/schemas/StorableGraphProblem'}
      - {$ref: '#/components/schemas/StorableGridProblem'}
      - {$ref: '#/components/schemas/SlidingPuzzleProblem'}
      - {$ref: '#/components/schemas/StorableMotionProblem'}
      - {$ref: '#/components/schemas/PuzzleProblem'}
      - {$ref: '#/components/schemas/GameProblem'}
      - {$ref: '#/components/schemas/TspProblem'}
      - {$ref: '#/components/schemas/VehicleRoutingProblem'}
      - {$ref: '#/components/schemas/KnapsackProblem'}
      - {$ref: '#/components/schemas/AssignmentProblem'}
      - {$ref: '#/components/schemas/QuadraticAssignmentProblem'}
      - {$ref: '#/components/schemas/FacilityLocationProblem'}
      - {$ref: '#/components/schemas/OptimizeProblem'}
      - {$ref: '#/components/schemas/SymbolicRegressionProblem'}
      - {$ref: '#/components/schemas/CryptarithmProblem'}
      - {$ref: '#/components/schemas/SudokuProblem'}
      - {$ref: '#/components/schemas/ColoringProblem'}
      - {$ref: '#/components/schemas/ConstraintsProblem'}
      discriminator:
        propertyName: type
        mapping: {graph: '#/components/schemas/StorableGraphProblem', grid: '#/components/schemas/StorableGridProblem', sliding_puzzle: '#/components/schemas/SlidingPuzzleProblem',
          motion: '#/components/schemas/StorableMotionProblem', puzzle: '#/components/schemas/PuzzleProblem', game: '#/components/schemas/GameProblem',
          tsp: '#/components/schemas/TspProblem', vehicle_routing: '#/components/schemas/VehicleRoutingProblem', knapsack: '#/components/schemas/KnapsackProblem',
          assignment: '#/components/schemas/AssignmentProblem', quadratic_assignment: '#/components/schemas/QuadraticAssignmentProblem',
          facility_location: '#/components/schemas/FacilityLocationProblem', optimize: '#/components/schemas/OptimizeProblem',
          symbolic_regression: '#/components/schemas/SymbolicRegressionProblem', cryptarithm: '#/components/schemas/CryptarithmProblem',
          sudoku: '#/components/schemas/SudokuProblem', coloring: '#/components/schemas/ColoringProblem', constraints: '#/components/schemas/ConstraintsProblem'}
    GraphProblem:
      type: object
      properties:
        type: {type: string, const: graph}
        edges:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - type: array
                  items: {}
                  minItems: 2
                  maxItems: 4
                - type: object
                  properties:
                    source:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    target:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    weight:
                      anyOf:
                      - {type: number}
                      - {type: string}
                      - {type: 'null'}
                  required: [source, target]
                  additionalProperties: true
          - type: object
            properties:
              source:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              target:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              weight:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
                  - {type: 'null'}
            required: [source, target]
            additionalProperties: true
          - {type: 'null'}
          description: Rows [from, to, weight], objects or columns. If none has a weight, each is 1.
        links:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - type: array
                  items: {}
                  minItems: 2
                  maxItems: 4
                - type: object
                  properties:
                    source:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    target:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    weight:
                      anyOf:
                      - {type: number}
                      - {type: string}
                      - {type: 'null'}
                  required: [source, target]
                  additionalProperties: true
          - type: object
            properties:
              source:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              target:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              weight:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
                  - {type: 'null'}
            required: [source, target]
            additionalProperties: true
          - {type: 'null'}
          description: NetworkX's older name for `edges`.
        adjacency:
          anyOf:
          - {type: object, additionalProperties: true}
          - type: array
            items:
              type: array
              items: {}
          - {type: 'null'}
          description: Each node's neighbours, with or without weights.
        dimacs:
          type: [string, 'null']
          description: The text of a DIMACS `.gr` file.
        directed:
          type: [boolean, 'null']
          description: Default false for `edges`, true for `adjacency` and `dimacs`.
        weight: {type: string, description: The attribute that holds an edge's weight; null to count each edge as 1.}
        oneway: {type: string, description: 'The attribute that marks an edge forward only (true, `yes`, 1) or backward only
            (-1).'}
        reverse_weight: {type: string, description: 'The attribute that holds an edge''s weight backward: negative or null
            if that way is closed.'}
        nodes:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
                - type: object
                  properties:
                    id:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    x:
                      anyOf:
                      - {type: number}
                      - {type: string}
                    y:
                      anyOf:
                      - {type: number}
                      - {type: string}
                  required: [id]
                  additionalProperties: true
          - type: object
            properties:
              id:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              x:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
              y:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
            required: [id]
            additionalProperties: true
          - {type: 'null'}
          description: Ids, objects {id, x, y} or columns of them.
        heuristic:
          anyOf:
          - type: string
            enum: [euclidean, haversine]
          - type: object
            additionalProperties:
              if: {}
              then:
                anyOf:
                - {type: number}
                - {type: string}
          - {type: 'null'}
          description: Estimates by node (0 if missing), or a distance by x and y.
        coordinates:
          type: [string, 'null']
          enum: [degrees, planar, null]
          description: 'What x and y are. Default: `degrees` with the haversine heuristic or a `crs` of EPSG:4326 in `graph`.'
        start:
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items: {}
          - type: object
            properties:
              x: {type: number}
              y: {type: number}
            required: [x, y]
            additionalProperties: true
          - {type: 'null'}
          description: The node to start from, or {x, y} for the nearest one.
        goal:
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items: {}
          - type: object
            properties:
              x: {type: number}
              y: {type: number}
            required: [x, y]
            additionalProperties: true
          - {type: 'null'}
          description: The node to reach.
        goals:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: Several goals, of which the cheapest to reach wins.
        via:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: Nodes to pass, in order.
        sources:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: 'Instead of a start and a goal: the rows of a table of costs.'
        targets:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: 'The table''s columns. Default: the sources.'
        within:
          type: [number, 'null']
          minimum: 0
          description: 'Instead of a goal: list the nodes that cost at most this much to reach.'
        closed:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
          description: Edges to leave out of this query, by `id` or else by their place from 0.
        weights:
          type: [array, 'null']
          items:
            type: array
            items: {}
            minItems: 2
            maxItems: 2
          description: Pairs [edge, weight] for this query.
        multigraph:
          type: [boolean, 'null']
          description: Written by NetworkX. Parallel edges are always allowed.
        graph: {description: 'Written by NetworkX: the graph''s own attributes, of which only `crs` is used.'}
      required: [type]
      additionalProperties: false
      description: The cheapest way through a network. NetworkX's `node_link_data` and `adjacency_data` work as they are.
    StorableGraphProblem:
      type: object
      properties:
        type: {type: string, const: graph}
        edges:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - type: array
                  items: {}
                  minItems: 2
                  maxItems: 4
                - type: object
                  properties:
                    source:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    target:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    weight:
                      anyOf:
                      - {type: number}
                      - {type: string}
                      - {type: 'null'}
                  required: [source, target]
                  additionalProperties: true
          - type: object
            properties:
              source:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              target:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              weight:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
                  - {type: 'null'}
            required: [source, target]
            additionalProperties: true
          - {type: 'null'}
          description: Rows [from, to, weight], objects or columns. If none has a weight, each is 1.
        links:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - type: array
                  items: {}
                  minItems: 2
                  maxItems: 4
                - type: object
                  properties:
                    source:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    target:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    weight:
                      anyOf:
                      - {type: number}
                      - {type: string}
                      - {type: 'null'}
                  required: [source, target]
                  additionalProperties: true
          - type: object
            properties:
              source:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              target:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              weight:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
                  - {type: 'null'}
            required: [source, target]
            additionalProperties: true
          - {type: 'null'}
          description: NetworkX's older name for `edges`.
        adjacency:
          anyOf:
          - {type: object, additionalProperties: true}
          - type: array
            items:
              type: array
              items: {}
          - {type: 'null'}
          description: Each node's neighbours, with or without weights.
        dimacs:
          type: [string, 'null']
          description: The text of a DIMACS `.gr` file.
        directed:
          type: [boolean, 'null']
          description: Default false for `edges`, true for `adjacency` and `dimacs`.
        weight: {type: string, description: The attribute that holds an edge's weight; null to count each edge as 1.}
        oneway: {type: string, description: 'The attribute that marks an edge forward only (true, `yes`, 1) or backward only
            (-1).'}
        reverse_weight: {type: string, description: 'The attribute that holds an edge''s weight backward: negative or null
            if that way is closed.'}
        nodes:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
                - type: object
                  properties:
                    id:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    x:
                      anyOf:
                      - {type: number}
                      - {type: string}
                    y:
                      anyOf:
                      - {type: number}
                      - {type: string}
                  required: [id]
                  additionalProperties: true
          - type: object
            properties:
              id:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              x:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
              y:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
            required: [id]
            additionalProperties: true
          - {type: 'null'}
          description: Ids, objects {id, x, y} or columns of them.
        heuristic:
          anyOf:
          - type: string
            enum: [euclidean, haversine]
          - type: object
            additionalProperties:
              if: {}
              then:
                anyOf:
                - {type: number}
                - {type: string}
          - {type: 'null'}
          description: Estimates by node (0 if missing), or a distance by x and y.
        coordinates:
          type: [string, 'null']
          enum: [degrees, planar, null]
          description: 'What x and y are. Default: `degrees` with the haversine heuristic or a `crs` of EPSG:4326 in `graph`.'
        start:
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items: {}
          - type: object
            properties:
              x: {type: number}
              y: {type: number}
            required: [x, y]
            additionalProperties: true
          - {type: 'null'}
          description: The node to start from, or {x, y} for the nearest one.
        goal:
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items: {}
          - type: object
            properties:
              x: {type: number}
              y: {type: number}
            required: [x, y]
            additionalProperties: true
          - {type: 'null'}
          description: The node to reach.
        goals:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: Several goals, of which the cheapest to reach wins.
        via:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: Nodes to pass, in order.
        sources:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: 'Instead of a start and a goal: the rows of a table of costs.'
        targets:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: 'The table''s columns. Default: the sources.'
        within:
          type: [number, 'null']
          minimum: 0
          description: 'Instead of a goal: list the nodes that cost at most this much to reach.'
        closed:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
          description: Edges to leave out of this query, by `id` or else by their place from 0.
        weights:
          type: [array, 'null']
          items:
            type: array
            items: {}
            minItems: 2
            maxItems: 2
          description: Pairs [edge, weight] for this query.
        multigraph:
          type: [boolean, 'null']
          description: Written by NetworkX. Parallel edges are always allowed.
        graph: {description: 'Written by NetworkX: the graph''s own attributes, of which only `crs` is used.'}
      required: [type]
      additionalProperties: false
      description: The cheapest way through a network. NetworkX's `node_link_data` and `adjacency_data` work as they are.
    GridProblem:
      type: object
      properties:
        type: {type: string, const: grid}
        rows:
          type: [array, 'null']
          items: {type: string}
          description: 'A string for each row: `.`, `G` and `S` are open; `#`, `@`, `T`, `O` and `W` are walls.'
        occupancy:
          type: [array, 'null']
          items:
            type: array
            items:
              anyOf:
              - {type: integer}
              - {type: boolean}
          description: Rows of 0 and 1, or of booleans; 1 is a wall.
        costs:
          type: [array, 'null']
          items:
            type: array
            items:
              type: [number, 'null']
              minimum: 0
          description: Rows of the cost of entering each cell; 0 or null is a wall.
        movingai:
          type: [string, 'null']
          description: The text of a Moving AI `.map` file.
        diagonal:
          type: [boolean, 'null']
          description: 'Allow diagonal steps, at √2 times the cost, between two open cells. Default: `true`.'
        start:
          type: array
          items: {type: integer, minimum: 0}
          minItems: 2
          maxItems: 2
          description: '[x, y] from the top left.'
        goal:
          type: [array, 'null']
          items: {type: integer, minimum: 0}
          minItems: 2
          maxItems: 2
          description: '[x, y] from the top left.'
        goals:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 2
          description: Several goals, of which the cheapest to reach wins.
        blocked:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 2
          description: Cells that are walls for this query alone.
      required: [type, start]
      additionalProperties: false
      description: The cheapest way across a map of square cells, with walls or terrain costs.
    StorableGridProblem:
      type: object
      properties:
        type: {type: string, const: grid}
        rows:
          type: [array, 'null']
          items: {type: string}
          description: 'A string for each row: `.`, `G` and `S` are open; `#`, `@`, `T`, `O` and `W` are walls.'
        occupancy:
          type: [array, 'null']
          items:
            type: array
            items:
              anyOf:
              - {type: integer}
              - {type: boolean}
          description: Rows of 0 and 1, or of booleans; 1 is a wall.
        costs:
          type: [array, 'null']
          items:
            type: array
            items:
              type: [number, 'null']
              minimum: 0
          description: Rows of the cost of entering each cell; 0 or null is a wall.
        movingai:
          type: [string, 'null']
          description: The text of a Moving AI `.map` file.
        diagonal:
          type: [boolean, 'null']
          description: 'Allow diagonal steps, at √2 times the cost, between two open cells. Default: `true`.'
        start:
          type: [array, 'null']
          items: {type: integer, minimum: 0}
          minItems: 2
          maxItems: 2
          description: '[x, y] from the top left.'
        goal:
          type: [array, 'null']
          items: {type: integer, minimum: 0}
          minItems: 2
          maxItems: 2
          description: '[x, y] from the top left.'
        goals:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 2
          description: Several goals, of which the cheapest to reach wins.
        blocked:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 2
          description: Cells that are walls for this query alone.
      required: [type]
      additionalProperties: false
      description: The cheapest way across a map of square cells, with walls or terrain costs.
    SlidingPuzzleProblem:
      type: object
      properties:
        type: {type: string, const: sliding_puzzle}
        tiles:
          type: array
          items:
            type: array
            items: {type: integer, minimum: 0}
          description: Rows of tiles, with 0 for the blank.
        goal:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
          description: The rows to reach. By default they count up and end with the blank.
        heuristic:
          type: [string, 'null']
          enum: [misplaced, manhattan, pattern_database, null]
          description: 'How to estimate the moves left. Default: `"pattern_database"`.'
      required: [type, tiles]
      additionalProperties: false
      description: The fewest moves that solve a sliding-tile puzzle, on any rectangle up to five by five.
    MotionProblem:
      type: object
      properties:
        type: {type: string, const: motion}
        obstacles:
          type: array
          items:
            type: array
            items:
              type: array
              items: {type: number}
              minItems: 2
              maxItems: 2
          description: Polygons, convex or not, in either winding. They may overlap.
        robot:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: A polygon around the reference point [0, 0]. By default a point.
        start:
          type: array
          items: {type: number}
          minItems: 2
          maxItems: 2
          description: Where the reference point starts.
        goal:
          type: array
          items: {type: number}
          minItems: 2
          maxItems: 2
          description: Where it must end.
      required: [type, obstacles, start, goal]
      additionalProperties: false
      description: The shortest way for a robot that slides without turning among polygons, which it may touch.
    StorableMotionProblem:
      type: object
      properties:
        type: {type: string, const: motion}
        obstacles:
          type: array
          items:
            type: array
            items:
              type: array
              items: {type: number}
              minItems: 2
              maxItems: 2
          description: Polygons, convex or not, in either winding. They may overlap.
        robot:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: A polygon around the reference point [0, 0]. By default a point.
        start:
          type: [array, 'null']
          items: {type: number}
          minItems: 2
          maxItems: 2
          description: Where the reference point starts.
        goal:
          type: [array, 'null']
          items: {type: number}
          minItems: 2
          maxItems: 2
          description: Where it must end.
      required: [type, obstacles]
      additionalProperties: false
      description: The shortest way for a robot that slides without turning among polygons, which it may touch.
    PuzzleProblem:
      type: object
      properties:
        type: {type: string, const: puzzle}
        rules:
          type: object
          properties:
            names:
              type: [object, 'null']
              additionalProperties:
                type: array
                items: {type: string}
              description: 'Lists of names, as {"HAND": ["rock", "paper"]}. Each name is its place in its list, from 0.'
            constants:
              type: [object, 'null']
              additionalProperties:
                anyOf:
                - {type: number}
                - {type: boolean}
                - type: array
                  items: {}
                - {type: string}
              description: Numbers, arrays, or expressions over earlier constants.
            functions:
              anyOf:
              - {type: string}
              - type: array
                items: {type: string}
              - {type: 'null'}
              description: 'A block of `def`s. Default: `""`.'
            state:
              type: [object, 'null']
              additionalProperties:
                anyOf:
                - {type: integer}
                - {type: boolean}
                - type: array
                  items: {}
                - {type: string}
                - type: object
                  properties:
                    shape:
                      type: [array, 'null']
                      items:
                        anyOf:
                        - {type: integer}
                        - {type: string}
                    fill:
                      anyOf:
                      - {type: integer}
                      - {type: boolean}
                      - {type: string}
                      - type: array
                        items: {}
                      - {type: 'null'}
                    of:
                      type: [string, 'null']
                  additionalProperties: false
              description: 'Names and their opening values: an integer, an array, or {"shape": [6, "COLUMNS"], "fill": 0}.'
            actions:
              type: array
              items:
                type: object
                properties:
                  name: {type: string, description: 'A move is written `name(1,2)`, or `name` if there are no parameters.'}
                  params:
                    type: [object, 'null']
                    additionalProperties:
                      anyOf:
                      - {type: string}
                      - type: array
                        items: {}
                    description: 'Each parameter''s values: integers, a list of `names`, or a `range(…)`. The last changes
                      fastest.'
                  when:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'When the move is legal. Default: `true`.'
                  do:
                    anyOf:
                    - {type: string}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'The statements that make the move. Default: `""`.'
                  requires:
                    type: [array, 'null']
                    items:
                      type: object
                      properties:
                        when:
                          anyOf:
                          - {type: string}
                          - {type: number}
                          - {type: boolean}
                          - type: array
                            items: {type: string}
                          description: What must hold.
                        else: {type: string, maxLength: 500, description: What the refusal of a move then says.}
                      required: [when, else]
                      additionalProperties: false
                    description: More conditions, tested after `when`, each with a reason.
                  after:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: The move is legal only if this holds once its `do` has run.
                  notation:
                    type: [string, 'null']
                    description: 'How its moves are written, with expressions in braces: "{piece} to {square}".'
                  cost:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'What the move costs, worked out in the state before it. Default: `1`.'
                required: [name]
                additionalProperties: false
              description: The moves, in order.
            goal:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
              - type: array
                items: {type: string}
              description: When the puzzle is solved.
            invariant:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
              - type: array
                items: {type: string}
              - {type: 'null'}
              description: 'A state in which this is false is never entered. Default: `true`.'
            heuristic:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
              - type: array
                items: {type: string}
              - {type: 'null'}
              description: A guess at the cost left.
            admissible:
              type: [boolean, 'null']
              description: 'Promises that the heuristic never overestimates. Default: `false`.'
          required: [actions, goal]
          additionalProperties: false
          description: Its state, moves and goal.
        position:
          type: [object, 'null']
          properties:
            state:
              type: [object, 'null']
              additionalProperties:
                anyOf:
                - {type: integer}
                - {type: boolean}
                - type: array
                  items: {}
                - {type: string}
              description: Names that are left out keep their opening values.
          additionalProperties: false
          description: 'Where to start. Default: the opening.'
      required: [type, rules]
      additionalProperties: false
      description: A puzzle of your own, in the rules language. The answer is the cheapest sequence of moves to a goal.
    GameProblem:
      type: object
      properties:
        type: {type: string, const: game}
        game:
          type: [string, 'null']
          enum: [tic_tac_toe, mnk, connect_four, go, checkers, backgammon, othello, chess, tricks, null]
          description: A built-in game. GET /v1/games gives each one's options and notation.
        options:
          type: [object, 'null']
          additionalProperties: false
          properties:
            rows:
              type: [integer, 'null']
              minimum: 1
              maximum: 19
              description: 'The height of the board. Default: `15`.'
            columns:
              type: [integer, 'null']
              minimum: 1
              maximum: 19
              description: 'The width of the board. Default: `15`.'
            k:
              type: [integer, 'null']
              minimum: 1
              maximum: 19
              description: 'How many in a row win. Default: `5`.'
            size:
              type: [integer, 'null']
              minimum: 2
              maximum: 19
              description: 'The side of the board. Default: `19`.'
            komi:
              type: [number, 'null']
              minimum: -361
              maximum: 361
              description: 'Points added to White''s area. Default: `7.5`.'
            gammons:
              type: [boolean, 'null']
              description: 'A win pays 1/3, a gammon 2/3 and a backgammon 1. Otherwise any win pays 1. Default: `false`.'
            draws:
              type: [string, 'null']
              enum: [automatic, claimed, null]
              description: 'automatic: threefold repetition or fifty moves end the game. claimed: only fivefold or 75 moves
                do. Default: `"automatic"`.'
            trump:
              type: [string, 'null']
              enum: [S, H, D, C, NT, null]
              description: 'The trump suit. Left out, or NT: none.'
          description: The built-in game's options, such as the size of its board.
        rules:
          type: [object, 'null']
          properties:
            names:
              type: [object, 'null']
              additionalProperties:
                type: array
                items: {type: string}
              description: 'Lists of names, as {"HAND": ["rock", "paper"]}. Each name is its place in its list, from 0.'
            constants:
              type: [object, 'null']
              additionalProperties:
                anyOf:
                - {type: number}
                - {type: boolean}
                - type: array
                  items: {}
                - {type: string}
              description: Numbers, arrays, or expressions over earlier constants.
            functions:
              anyOf:
              - {type: string}
              - type: array
                items: {type: string}
              - {type: 'null'}
              description: 'A block of `def`s. Default: `""`.'
            state:
              type: [object, 'null']
              additionalProperties:
                anyOf:
                - {type: integer}
                - {type: boolean}
                - type: array
                  items: {}
                - {type: string}
                - type: object
                  properties:
                    shape:
                      type: [array, 'null']
                      items:
                        anyOf:
                        - {type: integer}
                        - {type: string}
                    fill:
                      anyOf:
                      - {type: integer}
                      - {type: boolean}
                      - {type: string}
                      - type: array
                        items: {}
                      - {type: 'null'}
                    of:
                      type: [string, 'null']
                  additionalProperties: false
              description: 'Names and their opening values: an integer, an array, or {"shape": [6, "COLUMNS"], "fill": 0}.'
            players:
              type: [integer, 'null']
              minimum: 1
              maximum: 8
              description: 'How many play. Default: `2`.'
            actions:
              type: array
              items:
                type: object
                properties:
                  name: {type: string, description: 'A move is written `name(1,2)`, or `name` if there are no parameters.'}
                  params:
                    type: [object, 'null']
                    additionalProperties:
                      anyOf:
                      - {type: string}
                      - type: array
                        items: {}
                    description: 'Each parameter''s values: integers, a list of `names`, or a `range(…)`. The last changes
                      fastest.'
                  when:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'When the move is legal. Default: `true`.'
                  do:
                    anyOf:
                    - {type: string}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'The statements that make the move. Default: `""`.'
                  requires:
                    type: [array, 'null']
                    items:
                      type: object
                      properties:
                        when:
                          anyOf:
                          - {type: string}
                          - {type: number}
                          - {type: boolean}
                          - type: array
                            items: {type: string}
                          description: What must hold.
                        else: {type: string, maxLength: 500, description: What the refusal of a move then says.}
                      required: [when, else]
                      additionalProperties: false
                    description: More conditions, tested after `when`, each with a reason.
                  after:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: The move is legal only if this holds once its `do` has run.
                  notation:
                    type: [string, 'null']
                    description: 'How its moves are written, with expressions in braces: "{piece} to {square}".'
                  seen_by:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'Whether `viewer` sees the move''s parameters. The mover always does. Default: all do.'
                  playout_weight:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: How likely the move is in a playout, and how early it is searched. Default 1.
                required: [name]
                additionalProperties: false
              description: The players' moves, in order.
            chance:
              type: [array, 'null']
              items:
                type: object
                properties:
                  name: {type: string, description: 'A move is written `name(1,2)`, or `name` if there are no parameters.'}
                  params:
                    type: [object, 'null']
                    additionalProperties:
                      anyOf:
                      - {type: string}
                      - type: array
                        items: {}
                    description: 'Each parameter''s values: integers, a list of `names`, or a `range(…)`. The last changes
                      fastest.'
                  when:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'When the move is legal. Default: `true`.'
                  do:
                    anyOf:
                    - {type: string}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'The statements that make the move. Default: `""`.'
                  requires:
                    type: [array, 'null']
                    items:
                      type: object
                      properties:
                        when:
                          anyOf:
                          - {type: string}
                          - {type: number}
                          - {type: boolean}
                          - type: array
                            items: {type: string}
                          description: What must hold.
                        else: {type: string, maxLength: 500, description: What the refusal of a move then says.}
                      required: [when, else]
                      additionalProperties: false
                    description: More conditions, tested after `when`, each with a reason.
                  after:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: The move is legal only if this holds once its `do` has run.
                  notation:
                    type: [string, 'null']
                    description: 'How its moves are written, with expressions in braces: "{piece} to {square}".'
                  seen_by:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'Whether `viewer` sees the move''s parameters. The mover always does. Default: all do.'
                  weight:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: 'Chance picks among its legal moves in proportion to their weights. Default: `1`.'
                required: [name]
                additionalProperties: false
              description: Whenever one is legal, chance moves in place of a player.
            end:
              type: [array, 'null']
              items:
                type: object
                properties:
                  winner:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    - {type: 'null'}
                    description: The player who gets `max_payoff` while the others lose as much, or -1 for a draw.
                  payoffs:
                    type: [array, 'null']
                    items:
                      anyOf:
                      - {type: string}
                      - {type: number}
                      - {type: boolean}
                      - type: array
                        items: {type: string}
                    description: What each player gets, within `max_payoff`.
                  when:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                    description: When the game is over.
                  description:
                    type: [string, 'null']
                    maxLength: 10000
                    description: A sentence that tells the players why it is over.
                required: [when]
                additionalProperties: false
              description: Tried in order in every position.
            no_moves:
              type: [string, 'null']
              enum: [draw, lose, win, pass, null]
              description: 'What befalls a player without a move. Default: `"draw"`.'
            stalemate:
              type: [object, 'null']
              properties:
                winner:
                  anyOf:
                  - {type: string}
                  - {type: number}
                  - {type: boolean}
                  - type: array
                    items: {type: string}
                  - {type: 'null'}
                  description: The player who gets `max_payoff` while the others lose as much, or -1 for a draw.
                payoffs:
                  type: [array, 'null']
                  items:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
                  description: What each player gets, within `max_payoff`.
              additionalProperties: false
              description: The result when play stops for want of a move, in place of `no_moves`' own.
            max_plies:
              type: [integer, 'null']
              minimum: 1
              maximum: 1000000
              description: 'The game is a draw after this many moves from `position`. Default: `1000`.'
            max_payoff:
              type: [number, 'null']
              minimum: 1.0e-06
              maximum: 1000000000.0
              description: 'Payoffs and evaluations lie within plus and minus this. Default: `1`.'
            evaluate:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
              - type: array
                items:
                  if: {}
                  then:
                    anyOf:
                    - {type: string}
                    - {type: number}
                    - {type: boolean}
                    - type: array
                      items: {type: string}
              - {type: 'null'}
              description: A guess at player 0's payoff in an unfinished game, or a list with one for each player.
            invariant:
              anyOf:
              - {type: string}
              - {type: number}
              - {type: boolean}
              - type: array
                items: {type: string}
              - {type: 'null'}
              description: A `position` in which this is false is refused.
            description:
              type: [string, 'null']
              maxLength: 10000
              description: Text for people.
            player_names:
              type: [array, 'null']
              items: {type: string, maxLength: 64}
              description: What each player is called.
            view:
              type: [object, 'null']
              properties:
                board:
                  type: [string, 'null']
                  description: The two-dimensional array of state that is the board.
                cells:
                  type: [string, 'null']
                  enum: [squares, checkered, hexagons, points, null]
                  description: 'How its cells look. Default: `"squares"`.'
                first_row:
                  type: [string, 'null']
                  enum: [top, bottom, null]
                  description: 'Where row 0 is drawn. Default: `"top"`.'
                pieces:
                  type: [object, 'null']
                  additionalProperties:
                    type: object
                    properties:
                      symbol: {type: string, maxLength: 8, description: What is drawn in the cell.}
                      colour:
                        type: [string, 'null']
                        description: 'A CSS colour, by name or as #rgb or #rrggbb.'
                    required: [symbol]
                    additionalProperties: false
                  description: How each value of a cell is drawn, by number or name. Others are blank.
                outside:
                  type: [string, 'null']
                  description: The value of the cells that are no part of the board, by number or name.
                rows:
                  type: [array, 'null']
                  items: {type: string, maxLength: 64}
                  description: A label for each row.
                columns:
                  type: [array, 'null']
                  items: {type: string, maxLength: 64}
                  description: A label for each column.
                walls:
                  type: [object, 'null']
                  properties:
                    across:
                      type: [string, 'null']
                      description: An array of state. Where it is not 0, there is a wall below that cell.
                    down:
                      type: [string, 'null']
                      description: The same, for a wall to the right of the cell.
                  additionalProperties: false
                  description: Walls between cells.
                labels:
                  type: [object, 'null']
                  additionalProperties: {type: string}
                  description: The state to show beside the board, each with its caption.
                clicks:
                  type: [object, 'null']
                  additionalProperties:
                    type: array
                    items:
                      type: array
                      items:
                        anyOf:
                        - {type: string}
                        - {type: number}
                        - {type: boolean}
                        - type: array
                          items: {type: string}
                      minItems: 2
                      maxItems: 2
                  description: For each action, the squares to click in order, as [["r", "c"], ["r + 1", "c"]].
              additionalProperties: false
              description: How the playground draws the game.
            zero_sum:
              type: [boolean, 'null']
              description: 'Promises that two players'' `payoffs` cancel, where that is not plain. Default: `false`.'
            visible:
              type: [object, 'null']
              additionalProperties:
                anyOf:
                - {type: string}
                - {type: number}
                - {type: boolean}
                - type: array
                  items: {type: string}
              description: 'When `viewer` sees some cells, as {"hand[p]": "viewer == p"}. Cells that are not named are seen
                by all.'
            guess:
              anyOf:
              - {type: string}
              - type: array
                items: {type: string}
              - {type: 'null'}
              description: Statements that fill in the cells that `viewer` cannot see, with random(n) and shuffle(a).
            symmetries:
              type: [array, 'null']
              items:
                type: object
                additionalProperties: {type: string}
              description: 'For learning: where a reflection or rotation sends cells and moves, as {"drop(c)": "drop(6 - c)",
                …}.'
          required: [actions]
          additionalProperties: false
          description: A game of your own, in the rules language.
        tree:
          anyOf:
          - {type: number}
          - type: array
            items: {}
          - {type: object, additionalProperties: true}
          - {type: 'null'}
          description: 'Player 0''s payoff, a list of trees, an object of named trees, or {"chance": [[probability, tree],
            …]}.'
        position:
          anyOf:
          - {type: object, additionalProperties: true}
          - {type: string}
          - {type: 'null'}
          description: 'Where to start, in the game''s notation. Default: the opening.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Moves played from `position`, chance's included.
        record:
          type: [string, 'null']
          description: 'Instead of `position` and `moves`: a game of chess in PGN, Go in SGF or checkers in PDN.'
      required: [type]
      additionalProperties: false
      description: A position in a built-in `game`, a game described by `rules`, or an explicit `tree`. The answer is a move.
    TspProblem:
      type: object
      properties:
        type: {type: string, const: tsp}
        points:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: The [x, y] of each city.
        metric:
          type: [string, 'null']
          enum: [euclidean, haversine, null]
          description: For `points`. `euclidean`, the default, is unrounded; `haversine` is in metres from [longitude, latitude].
        matrix:
          type: [array, 'null']
          items:
            type: array
            items:
              type: [number, 'null']
          description: The distance from each row's city to each column's. It may be asymmetric. Null is a missing leg.
        tsplib:
          type: [string, 'null']
          description: The text of a TSPLIB .tsp or .atsp file, whose own rounding rules apply.
        graph:
          type: [object, 'null']
          additionalProperties: true
          description: 'The map: {"ref": ID} of a stored graph, or a whole one. It may have `closed` and `weights`.'
        stops:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
          description: 'With `graph`: the cities, each a node or {x, y}.'
        start:
          type: [integer, 'null']
          minimum: 0
          description: The first city, counting from 0. Default 0.
        closed:
          type: [boolean, 'null']
          description: 'Whether the tour returns to its start. Default: `true`.'
        end:
          type: [integer, 'null']
          minimum: 0
          description: 'The last city of an open tour. Default: whichever is best.'
      required: [type]
      additionalProperties: false
      description: Find the shortest tour that visits every city once.
    VehicleRoutingProblem:
      type: object
      properties:
        type: {type: string, const: vehicle_routing}
        points:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: The [x, y] of each place.
        metric:
          type: [string, 'null']
          enum: [euclidean, haversine, null]
          description: For `points`. `euclidean`, the default, is unrounded; `haversine` is in metres from [longitude, latitude].
        matrix:
          type: [array, 'null']
          items:
            type: array
            items:
              type: [number, 'null']
          description: The distance from each row's place to each column's. Null is no way.
        graph:
          type: [object, 'null']
          additionalProperties: true
          description: 'The map: {"ref": ID} of a stored graph, or a whole one. It may have `closed` and `weights`.'
        durations:
          type: [array, 'null']
          items:
            type: array
            items:
              type: [number, 'null']
          description: 'Travel times, in the form of `matrix`. Default: the distances.'
        speed:
          type: [number, 'null']
          minimum: 1.0e-09
          maximum: 1000000000.0
          description: 'Instead of `durations`: the distance covered in one unit of time.'
        vehicles:
          type: [array, 'null']
          items:
            type: object
            properties:
              id:
                anyOf:
                - {type: string}
                - {type: integer}
                - {type: 'null'}
                description: 'Its name in the solution. Default: its place in the list.'
              count:
                type: [integer, 'null']
                minimum: 0
                description: 'How many there are of this kind. Default: `1`.'
              start:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
                - type: object
                  properties:
                    x: {type: number}
                    y: {type: number}
                  required: [x, y]
                  additionalProperties: true
                - {type: 'null'}
                description: 'Where it starts. Default: place 0.'
              end:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
                - type: object
                  properties:
                    x: {type: number}
                    y: {type: number}
                  required: [x, y]
                  additionalProperties: true
                - {type: 'null'}
                description: 'Where it ends, or `anywhere` to stay at its last stop. Default: its start.'
              capacity:
                anyOf:
                - {type: number, minimum: 0}
                - type: array
                  items: {type: number, minimum: 0}
                - {type: 'null'}
                description: 'A number, or one for each dimension of a load. Default: any.'
              window:
                type: [array, 'null']
                items:
                  type: [number, 'null']
                  minimum: 0
                minItems: 2
                maxItems: 2
                description: '[earliest departure, latest finish].'
              max_duration:
                type: [number, 'null']
                minimum: 0
                maximum: 10000000000000.0
                description: The longest time from its departure to its finish.
              fixed_cost:
                type: [number, 'null']
                minimum: 0
                maximum: 10000000000000.0
                description: 'Paid for each that is used. Default: `0`.'
              skills:
                type: [array, 'null']
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                description: What it can do.
            additionalProperties: false
          description: Each kind of vehicle.
        stops:
          type: [array, 'null']
          items:
            type: object
            properties:
              demand:
                anyOf:
                - {type: number, minimum: 0}
                - type: array
                  items: {type: number, minimum: 0}
                - {type: 'null'}
                description: What is carried, in the form of a `capacity`.
              skills:
                type: [array, 'null']
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                description: What its vehicle must be able to do.
              prize:
                type: [number, 'null']
                minimum: 0
                maximum: 10000000000000.0
                description: 'Makes it optional: leaving it out costs this much.'
              id:
                anyOf:
                - {type: string}
                - {type: integer}
                description: Its name in the solution.
              at:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
                - type: object
                  properties:
                    x: {type: number}
                    y: {type: number}
                  required: [x, y]
                  additionalProperties: true
                description: An index into `points` or `matrix`; on a graph, a node or {x, y}.
              service:
                type: [number, 'null']
                minimum: 0
                maximum: 10000000000000.0
                description: 'How long it takes. Default: `0`.'
              windows:
                type: [array, 'null']
                items:
                  type: array
                  items:
                    type: [number, 'null']
                    minimum: 0
                  minItems: 2
                  maxItems: 2
                description: Service must begin within one of these [opens, closes].
            required: [id, at]
            additionalProperties: false
          description: What is to be delivered from a vehicle's start, or just visited.
        shipments:
          type: [array, 'null']
          items:
            type: object
            properties:
              demand:
                anyOf:
                - {type: number, minimum: 0}
                - type: array
                  items: {type: number, minimum: 0}
                - {type: 'null'}
                description: What is carried, in the form of a `capacity`.
              skills:
                type: [array, 'null']
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                description: What its vehicle must be able to do.
              prize:
                type: [number, 'null']
                minimum: 0
                maximum: 10000000000000.0
                description: 'Makes it optional: leaving it out costs this much.'
              pickup:
                type: object
                properties:
                  id:
                    anyOf:
                    - {type: string}
                    - {type: integer}
                    description: Its name in the solution.
                  at:
                    anyOf:
                    - {type: string}
                    - {type: integer}
                    - type: array
                      items: {}
                    - type: object
                      properties:
                        x: {type: number}
                        y: {type: number}
                      required: [x, y]
                      additionalProperties: true
                    description: An index into `points` or `matrix`; on a graph, a node or {x, y}.
                  service:
                    type: [number, 'null']
                    minimum: 0
                    maximum: 10000000000000.0
                    description: 'How long it takes. Default: `0`.'
                  windows:
                    type: [array, 'null']
                    items:
                      type: array
                      items:
                        type: [number, 'null']
                        minimum: 0
                      minItems: 2
                      maxItems: 2
                    description: Service must begin within one of these [opens, closes].
                required: [id, at]
                additionalProperties: false
                description: Where the load is taken on.
              delivery:
                type: object
                properties:
                  id:
                    anyOf:
                    - {type: string}
                    - {type: integer}
                    description: Its name in the solution.
                  at:
                    anyOf:
                    - {type: string}
                    - {type: integer}
                    - type: array
                      items: {}
                    - type: object
                      properties:
                        x: {type: number}
                        y: {type: number}
                      required: [x, y]
                      additionalProperties: true
                    description: An index into `points` or `matrix`; on a graph, a node or {x, y}.
                  service:
                    type: [number, 'null']
                    minimum: 0
                    maximum: 10000000000000.0
                    description: 'How long it takes. Default: `0`.'
                  windows:
                    type: [array, 'null']
                    items:
                      type: array
                      items:
                        type: [number, 'null']
                        minimum: 0
                      minItems: 2
                      maxItems: 2
                    description: Service must begin within one of these [opens, closes].
                required: [id, at]
                additionalProperties: false
                description: Where the same vehicle later leaves it.
            required: [pickup, delivery]
            additionalProperties: false
          description: What is to be carried from one place to another.
        vrplib:
          type: [string, 'null']
          description: 'Instead of all the other fields: the text of a VRPLIB, Solomon or Li and Lim file.'
      required: [type]
      additionalProperties: false
      description: Share stops and shipments among vehicles, and order them, at the least distance and cost.
    KnapsackProblem:
      type: object
      properties:
        type: {type: string, const: knapsack}
        values:
          type: array
          items: {type: number, minimum: 0}
          description: What each item is worth.
        weights:
          type: array
          items: {type: number, minimum: 0}
          description: What each item weighs.
        capacity: {type: number, minimum: 0, description: The most that the items taken may weigh.}
      required: [type, values, weights, capacity]
      additionalProperties: false
      description: Choose the items of the greatest total value that fit a capacity.
    AssignmentProblem:
      type: object
      properties:
        type: {type: string, const: assignment}
        costs:
          type: array
          items:
            type: array
            items:
              type: [number, 'null']
          description: A matrix of any shape. Null forbids a pair.
        maximize:
          type: [boolean, 'null']
          description: 'Seek the greatest total instead. Default: `false`.'
      required: [type, costs]
      additionalProperties: false
      description: Pair rows with columns, each at most once and as many as there can be, at the least total cost.
    QuadraticAssignmentProblem:
      type: object
      properties:
        type: {type: string, const: quadratic_assignment}
        flows:
          type: array
          items:
            type: array
            items: {type: number}
          description: A square matrix, between facilities.
        distances:
          type: array
          items:
            type: array
            items:
              type: [number, 'null']
          description: A square matrix, between places. Null where no flow may go.
      required: [type, flows, distances]
      additionalProperties: false
      description: Give each facility i a place p[i] of its own, minimising the sum of flows[i][j] · distances[p[i]][p[j]].
    FacilityLocationProblem:
      type: object
      properties:
        type: {type: string, const: facility_location}
        points:
          type: array
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: The [x, y] of each point to serve.
        facilities: {type: integer, minimum: 1, description: How many facilities to site.}
        weights:
          type: [array, 'null']
          items: {type: number, minimum: 0}
          description: 'How much each point counts. Default: 1 each.'
      required: [type, points, facilities]
      additionalProperties: false
      description: Site facilities in the plane, minimising the weighted squared distance from each point to its nearest one.
    OptimizeProblem:
      type: object
      properties:
        type: {type: string, const: optimize}
        variables:
          type: object
          additionalProperties:
            type: object
            properties:
              kind:
                type: [string, 'null']
                enum: [integer, real, boolean, permutation, null]
                description: 'What its values are. Default: `"integer"`.'
              min:
                anyOf:
                - {type: number}
                - {type: string}
                - type: array
                  items: {}
                - {type: 'null'}
                description: 'The lowest value: a number, an array with one for each cell, or an expression over constants.
                  A real may have none.'
              max:
                anyOf:
                - {type: number}
                - {type: string}
                - type: array
                  items: {}
                - {type: 'null'}
                description: The highest value.
              size:
                anyOf:
                - {type: number}
                - {type: string}
                - type: array
                  items:
                    if: {}
                    then:
                      anyOf:
                      - {type: integer}
                      - {type: string}
                - {type: 'null'}
                description: 'Makes it an array: a length, or one for each dimension.'
              of:
                type: [string, 'null']
                description: 'In place of `min` and `max`: a list in `names`. Its values are then written by name.'
            additionalProperties: false
          minProperties: 1
          description: What to choose, by name.
        names:
          type: [object, 'null']
          additionalProperties:
            type: array
            items: {type: string}
          description: 'Lists of names, as {"HAND": ["rock", "paper"]}. Each name is its place in its list, from 0.'
        constants:
          type: [object, 'null']
          additionalProperties:
            anyOf:
            - {type: number}
            - {type: boolean}
            - type: array
              items: {}
            - {type: string}
          description: Numbers, arrays, or expressions over earlier constants.
        functions:
          anyOf:
          - {type: string}
          - type: array
            items: {type: string}
          - {type: 'null'}
          description: 'A block of `def`s. Default: `""`.'
        minimize:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items: {type: string}
          - {type: 'null'}
          description: The objective, if lower is better.
        maximize:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items: {type: string}
          - {type: 'null'}
          description: The objective, if higher is better.
        subject_to:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
            - type: array
              items: {type: string}
          description: Conditions that a solution must satisfy.
      required: [type, variables]
      additionalProperties: false
      description: Minimise or maximise an expression of your own, over integers, reals, booleans and permutations.
    SymbolicRegressionProblem:
      type: object
      properties:
        type: {type: string, const: symbolic_regression}
        inputs:
          type: object
          additionalProperties:
            type: array
            items: {type: number}
          minProperties: 1
          description: A column of numbers for each name.
        outputs:
          type: array
          items: {type: number}
          description: The column to explain.
        functions:
          type: [array, 'null']
          items:
            type: string
            enum: [+, '-', '*', /, '**', sqrt, exp, log, sin, cos, tanh, abs]
          description: 'The operators and functions that the formula may use. Default: all but `tanh` and `abs`.'
      required: [type, inputs, outputs]
      additionalProperties: false
      description: Find a short formula that gives the outputs from the inputs.
    CryptarithmProblem:
      type: object
      properties:
        type: {type: string, const: cryptarithm}
        equation: {type: string, description: 'Words joined by `+`, `-` and `*`, with one `=`: `SEND + MORE = MONEY`. A digit
            stands for itself.'}
      required: [type, equation]
      additionalProperties: false
      description: An equation in which each letter stands for a different digit, and no number has a leading zero.
    SudokuProblem:
      type: object
      properties:
        type: {type: string, const: sudoku}
        grid:
          anyOf:
          - {type: string}
          - type: array
            items:
              type: array
              items:
                type: [integer, 'null']
                minimum: 0
                maximum: 25
          description: 81 characters with `.` or `0` for an empty cell, or 4, 9, 16 or 25 rows of numbers with 0 or null.
      required: [type, grid]
      additionalProperties: false
      description: A grid to fill so that each row, column and box holds each number once.
    ColoringProblem:
      type: object
      properties:
        type: {type: string, const: coloring}
        edges:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - type: array
                  items: {}
                  minItems: 2
                  maxItems: 4
                - type: object
                  properties:
                    source:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    target:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    weight:
                      anyOf:
                      - {type: number}
                      - {type: string}
                      - {type: 'null'}
                  required: [source, target]
                  additionalProperties: true
          - type: object
            properties:
              source:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              target:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              weight:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
                  - {type: 'null'}
            required: [source, target]
            additionalProperties: true
          - {type: 'null'}
          description: Pairs of nodes, or edges in any form that a `graph` takes. Weights do not matter.
        links:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - type: array
                  items: {}
                  minItems: 2
                  maxItems: 4
                - type: object
                  properties:
                    source:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    target:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    weight:
                      anyOf:
                      - {type: number}
                      - {type: string}
                      - {type: 'null'}
                  required: [source, target]
                  additionalProperties: true
          - type: object
            properties:
              source:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              target:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              weight:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
                  - {type: 'null'}
            required: [source, target]
            additionalProperties: true
          - {type: 'null'}
          description: NetworkX's older name for `edges`.
        adjacency:
          anyOf:
          - {type: object, additionalProperties: true}
          - type: array
            items:
              type: array
              items: {}
          - {type: 'null'}
          description: Each node's neighbours.
        nodes:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
                - type: object
                  properties:
                    id:
                      anyOf:
                      - {type: string}
                      - {type: integer}
                      - type: array
                        items: {}
                    x:
                      anyOf:
                      - {type: number}
                      - {type: string}
                    y:
                      anyOf:
                      - {type: number}
                      - {type: string}
                  required: [id]
                  additionalProperties: true
          - type: object
            properties:
              id:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              x:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
              y:
                type: array
                items:
                  anyOf:
                  - {type: number}
                  - {type: string}
            required: [id]
            additionalProperties: true
          - {type: 'null'}
          description: Nodes that no edge need mention.
        directed:
          type: [boolean, 'null']
          description: Written by NetworkX. The ends of an edge differ whichever way it runs.
        multigraph:
          type: [boolean, 'null']
          description: Written by NetworkX. Parallel edges are always allowed.
        graph: {description: 'Written by NetworkX: the graph''s own attributes, which are not used.'}
        dimacs:
          type: [string, 'null']
          description: The text of a `.col` file.
        colors:
          type: [integer, 'null']
          minimum: 1
          maximum: 4096
          description: How many colours may be used. Left out, the fewest are sought.
      required: [type]
      additionalProperties: false
      description: A graph whose nodes are to be coloured so that no edge joins two of a colour.
    ConstraintsProblem:
      type: object
      properties:
        type: {type: string, const: constraints}
        variables:
          type: object
          additionalProperties:
            type: object
            properties:
              min:
                anyOf:
                - {type: integer}
                - {type: string}
                - {type: 'null'}
                description: 'Its least value: an integer, or an expression over constants.'
              max:
                anyOf:
                - {type: integer}
                - {type: string}
                - {type: 'null'}
                description: Its greatest value.
              values:
                anyOf:
                - type: array
                  items: {type: integer}
                - {type: string}
                - {type: 'null'}
                description: 'In place of `min` and `max`: integers, the name of a constant list of them, or a `range(…)`.'
              size:
                anyOf:
                - {type: number}
                - {type: string}
                - type: array
                  items:
                    if: {}
                    then:
                      anyOf:
                      - {type: integer}
                      - {type: string}
                - {type: 'null'}
                description: 'Makes it an array: a length, or one for each dimension.'
              of:
                type: [string, 'null']
                description: 'In place of `min` and `max`: a list in `names`. Its values are then written by name.'
            additionalProperties: false
          minProperties: 1
          description: The values that each name may take.
        names:
          type: [object, 'null']
          additionalProperties:
            type: array
            items: {type: string}
          description: 'Lists of names, as {"HAND": ["rock", "paper"]}. Each name is its place in its list, from 0.'
        constants:
          type: [object, 'null']
          additionalProperties:
            anyOf:
            - {type: number}
            - {type: boolean}
            - type: array
              items: {}
            - {type: string}
          description: Numbers, arrays, or expressions over earlier constants.
        constraints:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: number}
            - {type: boolean}
            - type: array
              items: {type: string}
            - type: object
              properties:
                that:
                  anyOf:
                  - {type: string}
                  - {type: number}
                  - {type: boolean}
                  - type: array
                    items: {type: string}
                  description: What must be true.
                name:
                  type: [string, 'null']
                  description: What results call it.
                weight:
                  anyOf:
                  - {type: number}
                  - {type: string}
                  - {type: 'null'}
                  description: 'Makes it soft: what each case of its outer `all(…)` costs if it fails. May be an expression
                    over constants.'
              required: [that]
              additionalProperties: false
          description: Expressions that must be true. An object gives one a name, or makes it soft.
        minimize:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items: {type: string}
          - {type: 'null'}
          description: An objective to make least.
        maximize:
          anyOf:
          - {type: string}
          - {type: number}
          - {type: boolean}
          - type: array
            items: {type: string}
          - {type: 'null'}
          description: An objective to make greatest.
      required: [type, variables]
      additionalProperties: false
      description: Integer variables, constraints on them in the rules language, and perhaps an objective.
    ProblemReference:
      type: object
      properties:
        ref: {type: string, description: The id that POST /v1/problems gave.}
        type:
          type: [string, 'null']
          enum: [graph, grid, sliding_puzzle, motion, puzzle, game, tsp, vehicle_routing, knapsack, assignment, quadratic_assignment,
            facility_location, optimize, symbolic_regression, cryptarithm, sudoku, coloring, constraints, null]
        start:
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items: {}
          - type: object
            properties:
              x: {type: number}
              y: {type: number}
            required: [x, y]
            additionalProperties: true
          - {type: 'null'}
        goal:
          anyOf:
          - {type: string}
          - {type: integer}
          - type: array
            items: {}
          - type: object
            properties:
              x: {type: number}
              y: {type: number}
            required: [x, y]
            additionalProperties: true
          - {type: 'null'}
        goals:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
        via:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
        sources:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
        targets:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - type: object
              properties:
                x: {type: number}
                y: {type: number}
              required: [x, y]
              additionalProperties: true
        within:
          type: [number, 'null']
          minimum: 0
        closed:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
        weights:
          type: [array, 'null']
          items:
            type: array
            items: {}
            minItems: 2
            maxItems: 2
        blocked:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 2
        position:
          anyOf:
          - type: object
            properties:
              state:
                type: [object, 'null']
                additionalProperties:
                  anyOf:
                  - {type: integer}
                  - {type: boolean}
                  - type: array
                    items: {}
                  - {type: string}
                description: Names that are left out keep their opening values.
            additionalProperties: true
          - {type: string}
          - {type: 'null'}
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
        record:
          type: [string, 'null']
        end:
          type: [integer, 'null']
          minimum: 0
        constants:
          type: [object, 'null']
          additionalProperties:
            anyOf:
            - {type: number}
            - {type: boolean}
            - type: array
              items: {}
            - {type: string}
      required: [ref]
      additionalProperties: false
      description: A stored problem, and the question to ask of it.
    Params:
      type: object
      additionalProperties: false
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
        heuristic:
          type: [string, 'null']
          enum: [derived, null]
          description: For a puzzle, `derived` works out from its rules an estimate that never overestimates.
        model:
          type: [string, 'null']
        width:
          type: [integer, 'null']
        underestimates:
          type: [boolean, 'null']
          description: 'Add the heuristic to each path''s cost. Default: `false`.'
        dynamic_programming:
          type: [boolean, 'null']
          description: 'Keep only the cheapest path to each state. Default: `false`.'
        edges:
          type: [boolean, 'null']
          description: 'On a graph, also name the path''s edges. Default: `false`.'
        geometry:
          type: [boolean, 'null']
          description: 'On a graph, also give the path''s coordinates. Default: `false`.'
        alternatives:
          type: [integer, 'null']
          minimum: 0
          maximum: 10
          description: 'On a graph, how many further routes to find. Default: `0`.'
        weight:
          type: [number, 'null']
          minimum: 0
          maximum: 1000000
          description: 'Multiplies the estimate. Above 1, trades cost for speed. Default: `1.0`.'
        trials:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'How many times to walk from the start, keeping what was learnt. Default: `1`.'
        top:
          type: [integer, 'null']
          minimum: 1
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
        weights:
          type: [object, 'null']
          additionalProperties: true
          description: Selects the game's linear evaluation, with new weights for any of its features.
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        quiescence:
          type: [boolean, 'null']
          description: 'Search on beyond the depth while moves are forced or noisy. Default: `true`.'
        exploration:
          type: [number, 'null']
          minimum: 0
        selection:
          type: [string, 'null']
          enum: [auto, uct, grave, null]
          description: '`grave` credits a move wherever it is played later. `auto` is `uct`, or RAVE where heavy playouts
            have priors. Default: `"auto"`.'
        playout:
          type: [string, 'null']
          enum: [heavy, random, mast, null]
        decisive_moves:
          type: [boolean, 'null']
          description: 'In a playout, take a win that is one move away. Default: `false`.'
        cutoff:
          type: [string, 'null']
          enum: [none, mobility, evaluation, null]
          description: 'Ends a playout after a few moves, and scores it by the game''s `evaluation` or by who had more moves
            (`mobility`). Default: `"none"`.'
        mobility_weight:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'The share of a long playout''s payoff that goes by mobility. Default: `0`.'
        solver:
          type: [boolean, 'null']
          description: 'Back up proven results, and stop once the position is solved. Default: `true`.'
        proof_depth:
          type: [integer, 'null']
          minimum: 0
          maximum: 4
          description: 'How many plies the solver searches ahead from each leaf. Default: `0`.'
        sampling:
          type: [boolean, 'null']
          description: 'Sample the tree even where all of it could be walked. Default: `false`.'
        temperature:
          type: [number, 'null']
          minimum: 0
          maximum: 100
          description: '0 plays the most visited move; 1 draws one by its visits. Default: `0`.'
        learning_rate:
          type: [number, 'null']
          minimum: 0
          maximum: 0.1
        simulations:
          type: [integer, 'null']
          minimum: 2
          maximum: 100000
        trace_decay:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'λ: at 1 a position learns from the result alone, at 0 from the next estimate. Default: `0.8`.'
        planning:
          type: [string, 'null']
          enum: [rules, model, null]
          description: 'Whether self-play looks ahead by the `rules`, or in its own `model`. Default: `"rules"`.'
        initial: {}
        target:
          type: [number, 'null']
        restarts:
          type: [integer, 'null']
          minimum: 0
          description: 'How often to start afresh. Default: until the budget ends.'
        sideways:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000000
          description: 'Moves in a row that may leave the objective as it is. Default: `100`.'
        initial_temperature:
          type: [number, 'null']
          minimum: 0
          description: 'In the objective''s unit. Default: fitted to the problem.'
        final_temperature:
          type: [number, 'null']
          minimum: 0
          description: 'In the objective''s unit. Default: fitted to the problem.'
        stochastic:
          type: [boolean, 'null']
          description: 'Draw the survivors at random, better ones more often. Default: `false`.'
        population:
          type: [integer, 'null']
          minimum: 2
          maximum: 100000
          description: 'How many solutions breed. Default: fitted to the budget.'
        mutation_rate:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'The share of children that mutate. Default: by problem.'
        tenure:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000000
          description: 'For how many moves. Default: varied at random, by problem size.'
        empirical:
          type: [boolean, 'null']
          description: 'Measure the gradient by small steps, rather than derive it. Default: `false`.'
        ants:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'How many tours are built before the trails change. Default: `10`.'
        evaporation:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'The share of the pheromone that each generation loses. Default: `0.2`.'
        max_size:
          type: [integer, 'null']
          minimum: 1
          maximum: 64
          description: 'The most nodes in a formula, before it is scaled and shifted. Default: `30`.'
        propagation:
          type: [string, 'null']
          enum: [none, forward_checking, arc_consistency, null]
          description: 'What is inferred from each assignment. Default: `"arc_consistency"`.'
        ordering:
          type: [string, 'null']
          enum: [given, fewest_values, weighted, null]
          description: 'Which variable comes next. `weighted` is the one with the fewest values for its dead ends so far,
            and restarts. Default: `"weighted"`.'
        solutions:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'List up to this many solutions: the best, given an objective.'
      description: The parameters of all algorithms. Each takes only its own, which a schema such as `GamesMctsParams` lists.
    PathsDepthFirstParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`depth_first`: Follows the first successor as far as it leads, and backs up at a dead end.'
    PathsBreadthFirstParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`breadth_first`: Tries every path of one length before any longer one.'
    PathsIterativeDeepeningParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`iterative_deepening`: Depth-first search to a limit that rises one step at a time.'
    PathsNondeterministicParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`nondeterministic`: Puts each new path at a random place in the queue.'
    PathsHillClimbingParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`hill_climbing`: Depth-first search that tries first the successor that seems nearest the goal.'
    PathsBestFirstParams:
      type: object
      properties:
        heuristic:
          type: [string, 'null']
          enum: [derived, null]
          description: For a puzzle, `derived` works out from its rules an estimate that never overestimates.
        model:
          type: [string, 'null']
          description: For a puzzle, the id of a model that `learn` made, to use as the estimate.
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`best_first`: Extends the path that seems nearest the goal, whatever it has cost.'
    PathsBeamParams:
      type: object
      properties:
        width:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000000
          description: 'How many states of each level to keep. Default: `100`.'
        heuristic:
          type: [string, 'null']
          enum: [derived, null]
          description: For a puzzle, `derived` works out from its rules an estimate that never overestimates.
        model:
          type: [string, 'null']
          description: For a puzzle, the id of a model that `learn` made, to use as the estimate.
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`beam`: Breadth-first search that keeps only the states of each level that seem nearest the goal.'
    PathsBritishMuseumParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`british_museum`: Walks every path without a loop, and counts those that reach a goal.'
    PathsBranchAndBoundParams:
      type: object
      properties:
        underestimates:
          type: [boolean, 'null']
          description: 'Add the heuristic to each path''s cost. Default: `false`.'
        dynamic_programming:
          type: [boolean, 'null']
          description: 'Keep only the cheapest path to each state. Default: `false`.'
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`branch_and_bound`: Extends the cheapest partial path. With both of its options it is A*.'
    PathsUniformCostParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
        edges:
          type: [boolean, 'null']
          description: 'On a graph, also name the path''s edges. Default: `false`.'
        geometry:
          type: [boolean, 'null']
          description: 'On a graph, also give the path''s coordinates. Default: `false`.'
        alternatives:
          type: [integer, 'null']
          minimum: 0
          maximum: 10
          description: 'On a graph, how many further routes to find. Default: `0`.'
      additionalProperties: false
      description: '`uniform_cost`: Extends the cheapest path so far, keeping one path to each state.'
    PathsAStarParams:
      type: object
      properties:
        weight:
          type: [number, 'null']
          minimum: 0
          maximum: 1000000
          description: 'Multiplies the estimate. Above 1, trades cost for speed. Default: `1.0`.'
        heuristic:
          type: [string, 'null']
          enum: [derived, null]
          description: For a puzzle, `derived` works out from its rules an estimate that never overestimates.
        model:
          type: [string, 'null']
          description: For a puzzle, the id of a model that `learn` made, to use as the estimate.
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
        edges:
          type: [boolean, 'null']
          description: 'On a graph, also name the path''s edges. Default: `false`.'
        geometry:
          type: [boolean, 'null']
          description: 'On a graph, also give the path''s coordinates. Default: `false`.'
        alternatives:
          type: [integer, 'null']
          minimum: 0
          maximum: 10
          description: 'On a graph, how many further routes to find. Default: `0`.'
      additionalProperties: false
      description: '`a_star`: Extends the path whose cost plus estimate is lowest, and reopens a state on finding a cheaper
        way to it.'
    PathsIdaStarParams:
      type: object
      properties:
        heuristic:
          type: [string, 'null']
          enum: [derived, null]
          description: For a puzzle, `derived` works out from its rules an estimate that never overestimates.
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`ida_star`: Depth-first search to a rising limit on cost plus estimate. It needs little memory.'
    PathsAnytimeAStarParams:
      type: object
      properties:
        heuristic:
          type: [string, 'null']
          enum: [derived, null]
          description: For a puzzle, `derived` works out from its rules an estimate that never overestimates.
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`anytime_a_star`: Finds a first path fast, then cheaper ones, by weighted A* with falling weights.'
    PathsPlannerParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: For a puzzle, the id of a model that `learn` made, to use as the estimate.
      additionalProperties: false
      description: '`planner`: Derives guidance from a puzzle''s rules, finds a plan, shortens it, and proves it best if there
        is time.'
    PathsLearnParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: The id of a model to go on from. It is left as it is.
      additionalProperties: false
      description: '`learn`: Learns an estimate of the cost left, by value iteration on random walks from along one plan.'
    PathsBidirectionalParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`bidirectional`: Uniform-cost search from both ends until they meet.'
    PathsLandmarksParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
        edges:
          type: [boolean, 'null']
          description: 'On a graph, also name the path''s edges. Default: `false`.'
        geometry:
          type: [boolean, 'null']
          description: 'On a graph, also give the path''s coordinates. Default: `false`.'
        alternatives:
          type: [integer, 'null']
          minimum: 0
          maximum: 10
          description: 'On a graph, how many further routes to find. Default: `0`.'
      additionalProperties: false
      description: '`landmarks`: A* with estimates from the distances to a few landmarks, which a stored graph measures only
        once.'
    PathsContractionHierarchyParams:
      type: object
      properties:
        edges:
          type: [boolean, 'null']
          description: 'On a graph, also name the path''s edges. Default: `false`.'
        geometry:
          type: [boolean, 'null']
          description: 'On a graph, also give the path''s coordinates. Default: `false`.'
        alternatives:
          type: [integer, 'null']
          minimum: 0
          maximum: 10
          description: 'On a graph, how many further routes to find. Default: `0`.'
      additionalProperties: false
      description: '`contraction_hierarchy`: Searches upwards from both ends through shortcuts, which a stored road network
        gets once, in the background.'
    PathsJumpPointParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`jump_point`: A* that crosses open ground in one jump, stopping only where a path may turn. A stored grid
        gets landmarks.'
    PathsOnlineDfsParams:
      type: object
      properties:
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`online_dfs`: An agent that sees only where it stands: it tries every action there, and then walks back.'
    PathsLrtaStarParams:
      type: object
      properties:
        trials:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'How many times to walk from the start, keeping what was learnt. Default: `1`.'
        trace:
          type: [boolean, 'null']
          description: 'Also return the first 10,000 states in the order expanded. Default: `false`.'
        closest:
          type: [boolean, 'null']
          description: 'On a grid, go as near as possible to a goal that is out of reach. Default: `false`.'
      additionalProperties: false
      description: '`lrta_star`: An agent that sees only where it stands: it follows its estimates, and corrects them as it
        goes.'
    GamesMinimaxParams:
      type: object
      properties:
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`minimax`: Scores every line, to the budget''s depth or the end of the game.'
    GamesAlphaBetaParams:
      type: object
      properties:
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`alpha_beta`: Minimax that skips the lines which cannot change the choice. Moves are tried in their given
        order.'
    GamesExpectiminimaxParams:
      type: object
      properties:
        weights:
          type: [object, 'null']
          additionalProperties: true
          description: Selects the game's linear evaluation, with new weights for any of its features.
        model:
          type: [string, 'null']
          description: The id of a learnt model, to stand in for the game's evaluation.
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`expectiminimax`: Minimax that averages over chance, one move deeper each time. `depth` counts the players''
        moves.'
    GamesPerftParams:
      type: object
      properties: {}
      additionalProperties: false
      description: '`perft`: Counts the sequences of exactly `budget.depth` moves, to check a game''s rules.'
    GamesProgressiveDeepeningParams:
      type: object
      properties:
        quiescence:
          type: [boolean, 'null']
          description: 'Search on beyond the depth while moves are forced or noisy. Default: `true`.'
        weights:
          type: [object, 'null']
          additionalProperties: true
          description: Selects the game's linear evaluation, with new weights for any of its features.
        model:
          type: [string, 'null']
          description: The id of a learnt model, to stand in for the game's evaluation.
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`progressive_deepening`: Alpha-beta, one ply deeper each time, with a transposition table, quiescence
        and an exact solver.'
    GamesMctsParams:
      type: object
      properties:
        exploration:
          type: [number, 'null']
          minimum: 0
          maximum: 1000000.0
          description: 'The weight of UCT''s bonus for rarely tried moves. Default: `1.4142135623730951`.'
        selection:
          type: [string, 'null']
          enum: [auto, uct, grave, null]
          description: '`grave` credits a move wherever it is played later. `auto` is `uct`, or RAVE where heavy playouts
            have priors. Default: `"auto"`.'
        playout:
          type: [string, 'null']
          enum: [heavy, random, mast, null]
          description: '`heavy` uses what the game knows; `random` is uniform over the legal moves; `mast` favours the moves
            that have done well in earlier playouts. Default: `"heavy"`.'
        decisive_moves:
          type: [boolean, 'null']
          description: 'In a playout, take a win that is one move away. Default: `false`.'
        cutoff:
          type: [string, 'null']
          enum: [none, mobility, evaluation, null]
          description: 'Ends a playout after a few moves, and scores it by the game''s `evaluation` or by who had more moves
            (`mobility`). Default: `"none"`.'
        mobility_weight:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'The share of a long playout''s payoff that goes by mobility. Default: `0`.'
        solver:
          type: [boolean, 'null']
          description: 'Back up proven results, and stop once the position is solved. Default: `true`.'
        proof_depth:
          type: [integer, 'null']
          minimum: 0
          maximum: 4
          description: 'How many plies the solver searches ahead from each leaf. Default: `0`.'
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`mcts`: Monte Carlo tree search: UCT or RAVE with a solver, for any number of players, with or without
        chance.'
    GamesDoubleDummyParams:
      type: object
      properties:
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`double_dummy`: Solves trick play with open hands, by partition search with quick tricks. It uses one
        thread.'
    GamesAverageOverDealsParams:
      type: object
      properties:
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`average_over_deals`: Searches each deal that fits as if all could see it (all when few, else a sample),
        and averages.'
    GamesIsmctsParams:
      type: object
      properties:
        exploration:
          type: [number, 'null']
          minimum: 0
          maximum: 1000000.0
          description: 'The weight of the bonus for rarely tried moves. Default: `0.7`.'
        playout:
          type: [string, 'null']
          enum: [heavy, random, null]
          description: '`heavy` uses what the game knows; `random` is uniform over the legal moves. Default: `"heavy"`.'
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`ismcts`: Monte Carlo tree search over what the mover can know, with a new deal for each simulation.'
    GamesReviewParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: The id of a learnt model, to stand in for the game's evaluation.
      additionalProperties: false
      description: '`review`: Judges each move of the problem''s `moves` beside the best one that `auto` finds. They share
        the budget.'
    GamesCfrParams:
      type: object
      properties:
        sampling:
          type: [boolean, 'null']
          description: 'Sample the tree even where all of it could be walked. Default: `false`.'
      additionalProperties: false
      description: '`cfr`: Counterfactual regret minimisation: a mixed strategy for every player, which is stored as a model.'
    GamesEquilibriumParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: The id of a model that cfr made for this game.
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many moves to list in `moves`. Default: all.'
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      additionalProperties: false
      description: '`equilibrium`: Draws a move from the strategy in a `model` of cfr. Without one it runs cfr first, and
        stores nothing.'
    GamesPuctParams:
      type: object
      properties:
        model: {type: string, description: 'The id of a model of this game, from any learner.'}
        exploration:
          type: [number, 'null']
          minimum: 0
          maximum: 1000000.0
          description: 'The weight of the policy against the values found. Default: `2.0`.'
        temperature:
          type: [number, 'null']
          minimum: 0
          maximum: 100
          description: '0 plays the most visited move; 1 draws one by its visits. Default: `0`.'
        top:
          type: [integer, 'null']
          minimum: 1
          description: 'How many of the best moves to list in `moves`. Default: `1`.'
        level:
          type: [integer, 'null']
          minimum: 1
          maximum: 10
          description: 'From 1, a beginner, to 10, full strength. Default: `10`.'
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
          description: Search only these first moves.
        whole_turn:
          type: [boolean, 'null']
          description: 'List in `turn` the mover''s moves until another player or chance is to move. Default: `false`.'
      required: [model]
      additionalProperties: false
      description: '`puct`: AlphaZero''s tree search: a learnt policy picks the moves to try, a learnt value replaces playouts.'
    GamesLearnParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: The id of a model to go on from. It is left as it is.
        width:
          type: [integer, 'null']
          minimum: 128
          maximum: 1024
          description: Units in a new network's first layer, a multiple of 128. By default the budget decides.
        learning_rate:
          type: [number, 'null']
          minimum: 0
          maximum: 0.1
          description: Adam's step at first. By default, less the more has been learnt.
      additionalProperties: false
      description: '`learn`: Makes the strongest player that it can from the rules: a quantised network, and the search for
        it.'
    GamesSelfPlayParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: The id of a model to go on from. It is left as it is.
        simulations:
          type: [integer, 'null']
          minimum: 2
          maximum: 100000
          description: 'How long each move of self-play is searched. Default: `32`.'
        trace_decay:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'λ: at 1 a position learns from the result alone, at 0 from the next estimate. Default: `0.8`.'
        learning_rate:
          type: [number, 'null']
          minimum: 0
          maximum: 0.1
          description: 'Adam''s step at first; it falls as the budget is used. Default: `0.005`.'
      additionalProperties: false
      description: '`self_play`: Learns a policy and a value network by searching and playing against itself, as AlphaZero
        does.'
    GamesMuzeroParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: The id of a model to go on from. It is left as it is.
        simulations:
          type: [integer, 'null']
          minimum: 2
          maximum: 100000
          description: 'How long each move of self-play is planned. Default: `32`.'
        planning:
          type: [string, 'null']
          enum: [rules, model, null]
          description: 'Whether self-play looks ahead by the `rules`, or in its own `model`. Default: `"rules"`.'
        trace_decay:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'λ: at 1 a position learns from the result alone, at 0 from the next estimate. Default: `0.8`.'
        learning_rate:
          type: [number, 'null']
          minimum: 0
          maximum: 0.1
          description: 'Adam''s step at first; it falls as the budget is used. Default: `0.002`.'
      additionalProperties: false
      description: '`muzero`: Learns by self-play a model of the game itself, in which `puct` then plans without asking the
        rules.'
    GamesTdLearningParams:
      type: object
      properties:
        model:
          type: [string, 'null']
          description: The id of a model to go on from. It is left as it is.
        exploration:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: The share of random moves. Default 0.2, or 0.01 with chance.
        trace_decay:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'λ: at 1 a position learns from the result alone, at 0 from the next estimate. Default: `0.8`.'
        learning_rate:
          type: [number, 'null']
          minimum: 0
          maximum: 0.1
          description: 'Adam''s step at first; it falls as the budget is used. Default: `0.005`.'
      additionalProperties: false
      description: '`td_learning`: Learns a value network by TD(λ) while playing against itself, as TD-Gammon does.'
    OptimisationGenerateAndTestParams:
      type: object
      properties:
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`generate_and_test`: Draws solutions blindly and keeps the best: the baseline that the others must beat.'
    OptimisationHillClimbingParams:
      type: object
      properties:
        restarts:
          type: [integer, 'null']
          minimum: 0
          description: 'How often to start afresh. Default: until the budget ends.'
        sideways:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000000
          description: 'Moves in a row that may leave the objective as it is. Default: `100`.'
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`hill_climbing`: Takes the first improving move until none is left, then starts afresh.'
    OptimisationSimulatedAnnealingParams:
      type: object
      properties:
        initial_temperature:
          type: [number, 'null']
          minimum: 0
          description: 'In the objective''s unit. Default: fitted to the problem.'
        final_temperature:
          type: [number, 'null']
          minimum: 0
          description: 'In the objective''s unit. Default: fitted to the problem.'
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`simulated_annealing`: Takes random moves, worse ones ever more rarely as the temperature falls.'
    OptimisationLocalBeamParams:
      type: object
      properties:
        width:
          type: [integer, 'null']
          minimum: 1
          maximum: 10000
          description: 'How many solutions to keep. Default: `8`.'
        stochastic:
          type: [boolean, 'null']
          description: 'Draw the survivors at random, better ones more often. Default: `false`.'
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`local_beam`: Keeps several solutions, and replaces them with the best of all their neighbours.'
    OptimisationGeneticParams:
      type: object
      properties:
        population:
          type: [integer, 'null']
          minimum: 2
          maximum: 100000
          description: 'How many solutions breed. Default: fitted to the budget.'
        mutation_rate:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'The share of children that mutate. Default: by problem.'
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`genetic`: Breeds a population by crossover and mutation; a child replaces its parent if it is no worse.'
    OptimisationTabuParams:
      type: object
      properties:
        tenure:
          type: [integer, 'null']
          minimum: 0
          maximum: 1000000000
          description: 'For how many moves. Default: varied at random, by problem size.'
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`tabu`: Takes the best move even if it is worse, and forbids undoing it for a while.'
    OptimisationIteratedLocalSearchParams:
      type: object
      properties:
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`iterated_local_search`: Kicks a local optimum and descends again; on tours this is chained Lin-Kernighan.'
    OptimisationGradientDescentParams:
      type: object
      properties:
        empirical:
          type: [boolean, 'null']
          description: 'Measure the gradient by small steps, rather than derive it. Default: `false`.'
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`gradient_descent`: Follows the gradient inside the bounds, with a line search, and starts afresh at each
        minimum.'
    OptimisationNewtonParams:
      type: object
      properties:
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`newton`: Steps to the minimum of a quadratic model inside the bounds, and starts afresh at each minimum.'
    OptimisationAntColonyParams:
      type: object
      properties:
        ants:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'How many tours are built before the trails change. Default: `10`.'
        evaporation:
          type: [number, 'null']
          minimum: 0
          maximum: 1
          description: 'The share of the pheromone that each generation loses. Default: `0.2`.'
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`ant_colony`: Ants build tours along trails of pheromone, each is improved locally, and the best strengthens
        its trail.'
    OptimisationRuinAndRecreateParams:
      type: object
      properties:
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`ruin_and_recreate`: Removes strings of stops from neighbouring routes and inserts them again, under simulated
        annealing.'
    OptimisationHeldKarpParams:
      type: object
      properties:
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`held_karp`: Finds the shortest tour of a few cities by dynamic programming over their subsets.'
    OptimisationDynamicProgrammingParams:
      type: object
      properties:
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`dynamic_programming`: Solves a knapsack exactly, working outwards from the item at which the greedy filling
        stops.'
    OptimisationLinearProgrammingParams:
      type: object
      properties:
        initial: {description: 'A solution to start from, written as a result''s `solution`. The result is never worse.'}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`linear_programming`: OR-Tools'' solvers: the simplex method for reals, and branch and cut where there
        are integers.'
    OptimisationHungarianParams:
      type: object
      properties: {}
      additionalProperties: false
      description: '`hungarian`: Matches one row after another along shortest augmenting paths.'
    OptimisationGeneticProgrammingParams:
      type: object
      properties:
        max_size:
          type: [integer, 'null']
          minimum: 1
          maximum: 64
          description: 'The most nodes in a formula, before it is scaled and shifted. Default: `30`.'
        target:
          type: [number, 'null']
          minimum: 0
          description: Stop at a mean squared error this small.
      additionalProperties: false
      description: '`genetic_programming`: Breeds formulas of every size, and fits the constants of each by least squares.'
    ConstraintsBacktrackingParams:
      type: object
      properties:
        propagation:
          type: [string, 'null']
          enum: [none, forward_checking, arc_consistency, null]
          description: 'What is inferred from each assignment. Default: `"arc_consistency"`.'
        ordering:
          type: [string, 'null']
          enum: [given, fewest_values, weighted, null]
          description: 'Which variable comes next. `weighted` is the one with the fewest values for its dead ends so far,
            and restarts. Default: `"weighted"`.'
        solutions:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'List up to this many solutions: the best, given an objective.'
        initial: {description: A solution to start from; the result is never worse. One that breaks constraints still serves
            as a hint.}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`backtracking`: Assigns one variable at a time, infers what it can, and backs up from dead ends.'
    ConstraintsMinConflictsParams:
      type: object
      properties:
        solutions:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'List up to this many solutions: the best, given an objective.'
        initial: {description: A solution to start from; the result is never worse. One that breaks constraints still serves
            as a hint.}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`min_conflicts`: Repairs a complete assignment, changing a variable in conflict to the value that breaks
        the least.'
    ConstraintsGenerateAndTestParams:
      type: object
      properties:
        solutions:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'List up to this many solutions: the best, given an objective.'
        initial: {description: A solution to start from; the result is never worse. One that breaks constraints still serves
            as a hint.}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`generate_and_test`: Tests every complete assignment in turn.'
    ConstraintsPortfolioParams:
      type: object
      properties:
        solutions:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'List up to this many solutions: the best, given an objective.'
        initial: {description: A solution to start from; the result is never worse. One that breaks constraints still serves
            as a hint.}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`portfolio`: Min-conflicts and backtracking take turns, and share the best solution.'
    ConstraintsCpSatParams:
      type: object
      properties:
        solutions:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'List up to this many solutions: the best, given an objective.'
        initial: {description: A solution to start from; the result is never worse. One that breaks constraints still serves
            as a hint.}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`cp_sat`: OR-Tools'' CP-SAT, which learns from its dead ends and uses linear relaxations. For hard models.'
    ConstraintsHybridParams:
      type: object
      properties:
        solutions:
          type: [integer, 'null']
          minimum: 1
          maximum: 100000
          description: 'List up to this many solutions: the best, given an objective.'
        initial: {description: A solution to start from; the result is never worse. One that breaks constraints still serves
            as a hint.}
        target:
          type: [number, 'null']
          description: Stop at an objective this good.
      additionalProperties: false
      description: '`hybrid`: The portfolio has a short head start, and then CP-SAT takes over. The best solution of either
        stands.'
    Job:
      type: object
      properties:
        id: {type: string}
        status:
          type: string
          enum: [queued, running, succeeded, failed, cancelled]
          description: Running out of budget, or finding no solution, is `succeeded`.
        algorithm: {type: string, description: The one that runs; never `auto`.}
        params: {type: object, additionalProperties: true, description: With defaults filled in. Null leaves a choice to the
            algorithm.}
        budget:
          type: object
          properties:
            time_ms: {type: integer}
            deadline_ms: {type: integer}
            nodes:
              type: [integer, 'null']
            depth:
              type: [integer, 'null']
            memory_mb: {type: integer}
            threads: {type: integer}
            clock_ms: {type: integer}
            increment_ms: {type: integer}
            moves_to_go: {type: integer}
          required: [time_ms, nodes, depth, memory_mb, threads]
          additionalProperties: true
        seed: {type: integer}
        priority:
          type: string
          enum: [high, normal, low]
        metadata:
          type: [object, 'null']
          additionalProperties: true
          description: As it was sent.
        attempts: {type: integer, description: How often it has been started.}
        created_at: {type: string, format: date-time, description: When it was accepted.}
        started_at:
          type: [string, 'null']
          format: date-time
          description: When its latest attempt began.
        finished_at:
          type: [string, 'null']
          format: date-time
          description: When it ended.
        expires_at:
          type: [string, 'null']
          format: date-time
          description: When it will be forgotten.
        result:
          anyOf:
          - {$ref: '#/components/schemas/Result'}
          - {type: 'null'}
          description: The best answer so far.
        stats:
          anyOf:
          - {$ref: '#/components/schemas/Stats'}
          - {type: 'null'}
          description: What the search has counted.
        warnings:
          type: array
          items: {type: string}
        error:
          anyOf:
          - {$ref: '#/components/schemas/Error'}
          - {type: 'null'}
          description: Why it failed.
      required: [id, status, algorithm, params, budget, seed, priority, metadata, attempts, created_at, started_at, finished_at,
        expires_at, result, stats, warnings, error]
      additionalProperties: true
    JobPage:
      type: object
      properties:
        jobs:
          type: array
          items: {$ref: '#/components/schemas/Job'}
        next:
          type: [string, 'null']
          description: The next page's cursor.
      required: [jobs, next]
      additionalProperties: true
    Batch:
      type: object
      properties:
        id: {type: string}
        done: {type: boolean, description: Whether every job has ended.}
        jobs:
          type: array
          items: {$ref: '#/components/schemas/Job'}
      required: [id, done, jobs]
      additionalProperties: true
    Outcome:
      type: string
      enum: [optimal, feasible, infeasible, unknown]
      description: '`optimal`: proven best. `feasible`: valid, not proven best. `infeasible`: proven that none exists. `unknown`:
        none found, nothing proven.'
    Result:
      type: object
      required: [outcome]
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        path:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - {type: object, additionalProperties: true}
          description: The states from start to goal; null when none was found.
        cost:
          type: [number, 'null']
          description: The cost of the path.
        trace:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
            - {type: object, additionalProperties: true}
          description: 'With `params.trace`: the first 10,000 states in the order expanded.'
        bound:
          type: [number, 'null']
        competitive_ratio:
          type: [number, 'null']
          description: 'From an online search: the cost of its walk over that of the cheapest path.'
        trials:
          type: [array, 'null']
          items: {type: number}
          description: 'From `lrta_star`: the cost of each finished walk.'
        edges:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
          description: 'With `params.edges`: the names of the path''s edges.'
        geometry:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: 'With `params.geometry`: the [x, y] of the path''s nodes.'
        alternatives:
          type: [array, 'null']
          items:
            type: object
            properties:
              path:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              cost: {type: number}
              edges:
                type: [array, 'null']
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
                description: 'With `params.edges`: the names of the path''s edges.'
              geometry:
                type: [array, 'null']
                items:
                  type: array
                  items: {type: number}
                  minItems: 2
                  maxItems: 2
                description: 'With `params.geometry`: the [x, y] of the path''s nodes.'
            additionalProperties: true
          description: 'With `params.alternatives`: further routes, cheapest first.'
        costs:
          type: [array, 'null']
          items:
            type: array
            items:
              type: [number, 'null']
          description: A row for each source; null where there is no way.
        reached:
          type: [array, 'null']
          items:
            type: array
            items: {}
            minItems: 2
            maxItems: 2
          description: 'With `within`: each [node, cost], cheapest first.'
        snapped:
          type: array
          items:
            type: object
            properties:
              node:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
              distance: {type: number}
            additionalProperties: true
          description: For each place that was given by x and y, its node and how far that is.
        moves:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - type: object
              properties:
                move: {type: string}
                value: {type: number}
                visits:
                  type: [integer, 'null']
                score:
                  type: [number, 'null']
                proven:
                  type: [object, 'null']
                  properties:
                    result:
                      type: string
                      enum: [win, loss, draw]
                    plies:
                      type: [integer, 'null']
                  required: [result, plies]
                  additionalProperties: true
                  description: How the game is certain to end for the mover, and after how many moves.
                pv:
                  type: array
                  items: {type: string}
                probability: {type: number, description: 'From `equilibrium`: how often the strategy makes the move.'}
              required: [move, value, visits]
              additionalProperties: true
        model:
          type: [string, 'null']
        move:
          type: [string, 'null']
          description: The move to play; null if the game is over.
        player:
          type: [integer, 'null']
          description: Whose move it is.
        value:
          type: [number, 'null']
          description: 'The mover''s expected payoff. From `cfr`: player 0''s.'
        score:
          type: [number, 'null']
          description: 'The same in the game''s own unit: centipawns, discs.'
        proven:
          type: [object, 'null']
          properties:
            result:
              type: string
              enum: [win, loss, draw]
            plies:
              type: [integer, 'null']
          required: [result, plies]
          additionalProperties: true
          description: How the game is certain to end for the mover, and after how many moves.
        pv:
          type: array
          items: {type: string}
          description: The expected line, from `move` on. It can be sent as `moves`.
        turn:
          type: array
          items: {type: string}
          description: 'With `params.whole_turn`: the mover''s moves until another is to move.'
        review:
          type: array
          items:
            type: object
            properties:
              ply: {type: integer, description: The move's index in `moves`.}
              player: {type: integer}
              move: {type: string}
              value:
                type: [number, 'null']
              best:
                type: [string, 'null']
              best_value:
                type: [number, 'null']
              loss:
                type: [number, 'null']
              verdict:
                type: [string, 'null']
                enum: [forced, best, good, inaccuracy, mistake, blunder, null]
              pv:
                type: array
                items: {type: string}
                description: The line that answers the move played.
            required: [ply, player, move, value, best, best_value, loss, verdict, pv]
            additionalProperties: true
            description: Values are the mover's. They are null, and so is the verdict, if the budget ended first.
          description: 'From `review`: each move that a player made.'
        payoffs:
          type: array
          items: {type: number}
          description: Each player's payoff, if the game is over.
        count:
          type: [integer, 'null']
          description: 'From `perft`: move sequences `budget.depth` long.'
        search: {type: string, description: 'From `learn`: the algorithm that `auto` uses with the model.'}
        exploitability:
          type: [number, 'null']
          description: 'From `cfr`: the mean gain of best responses.'
        iterations: {type: integer, description: 'From `cfr`: how many it ran.'}
        games: {type: integer, description: 'From learning: the games played.'}
        training:
          type: object
          properties:
            value_loss:
              type: [number, 'null']
            policy_loss:
              type: [number, 'null']
            score:
              type: [number, 'null']
          additionalProperties: true
          description: 'From learning: the latest losses, and the share of the points in the latest test.'
        solution:
          anyOf:
          - type: array
            items:
              if: {}
              then:
                anyOf:
                - {type: integer}
                - type: array
                  items:
                    if: {}
                    then:
                      anyOf:
                      - {type: number}
                      - {type: string}
                      - type: array
                        items: {}
                - {type: 'null'}
          - type: object
            properties:
              routes:
                anyOf:
                - type: array
                  items: {}
                - {type: number}
                - {type: string}
              unserved:
                anyOf:
                - type: array
                  items: {}
                - {type: number}
                - {type: string}
            additionalProperties: true
          - {type: string}
          - {type: 'null'}
        objective:
          type: [number, 'null']
        front:
          type: array
          items:
            type: object
            properties:
              solution:
                type: [string, 'null']
                description: An expression in the rules language.
              objective:
                type: [number, 'null']
                description: Its mean squared error.
              size: {type: integer}
            additionalProperties: true
          description: The best formula of each size that improves on the smaller ones. The last is `solution`.
        solutions:
          type: array
          items:
            anyOf:
            - type: object
              additionalProperties:
                if: {}
                then:
                  anyOf:
                  - {type: integer}
                  - {type: string}
                  - type: array
                    items: {}
            - type: array
              items:
                if: {}
                then:
                  type: array
                  items:
                    anyOf:
                    - {type: integer}
                    - {type: string}
                    - type: array
                      items: {}
          description: 'With `params.solutions`: distinct ones, the best first.'
        complete: {type: boolean, description: 'With `params.solutions`: there are no others.'}
        objectives:
          type: array
          items: {type: number}
          description: Of each of the `solutions`.
        conflict:
          type: [array, 'null']
          items: {type: integer}
          description: 'When infeasible: indexes of constraints that cannot hold together, none to spare.'
        conflict_cases:
          type: [array, 'null']
          items:
            type: object
            properties:
              constraint: {type: integer}
              name: {type: string}
              where:
                type: object
                additionalProperties: {type: number}
            additionalProperties: true
          description: The cases of those constraints that take part, up to 1,000.
        broken:
          type: [array, 'null']
          items:
            type: object
            properties:
              name:
                anyOf:
                - {type: string}
                - {type: integer}
              count: {type: integer}
              cost: {type: number}
            additionalProperties: true
          description: The soft constraints that `solution` breaks. One without a name has its index.
        broken_cases:
          type: [array, 'null']
          items:
            type: object
            properties:
              constraint: {type: integer}
              name: {type: string}
              where:
                type: object
                additionalProperties: {type: number}
            additionalProperties: true
          description: The cases of those constraints that fail, up to 1,000.
      additionalProperties: true
      description: The fields of all problem types. Each has only its own, which a schema such as `GraphResult` lists.
    GraphResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        path:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
          description: The states from start to goal; null when none was found.
        cost:
          type: [number, 'null']
          description: The cost of the path.
        trace:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
          description: 'With `params.trace`: the first 10,000 states in the order expanded.'
        bound:
          type: [number, 'null']
          description: 'From `anytime_a_star` and `planner`: no path costs less.'
        competitive_ratio:
          type: [number, 'null']
          description: 'From an online search: the cost of its walk over that of the cheapest path.'
        trials:
          type: [array, 'null']
          items: {type: number}
          description: 'From `lrta_star`: the cost of each finished walk.'
        edges:
          type: [array, 'null']
          items:
            anyOf:
            - {type: string}
            - {type: integer}
            - type: array
              items: {}
          description: 'With `params.edges`: the names of the path''s edges.'
        geometry:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: 'With `params.geometry`: the [x, y] of the path''s nodes.'
        alternatives:
          type: [array, 'null']
          items:
            type: object
            properties:
              path:
                type: array
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
              cost: {type: number}
              edges:
                type: [array, 'null']
                items:
                  anyOf:
                  - {type: string}
                  - {type: integer}
                  - type: array
                    items: {}
                description: 'With `params.edges`: the names of the path''s edges.'
              geometry:
                type: [array, 'null']
                items:
                  type: array
                  items: {type: number}
                  minItems: 2
                  maxItems: 2
                description: 'With `params.geometry`: the [x, y] of the path''s nodes.'
            additionalProperties: true
          description: 'With `params.alternatives`: further routes, cheapest first.'
        costs:
          type: [array, 'null']
          items:
            type: array
            items:
              type: [number, 'null']
          description: A row for each source; null where there is no way.
        reached:
          type: [array, 'null']
          items:
            type: array
            items: {}
            minItems: 2
            maxItems: 2
          description: 'With `within`: each [node, cost], cheapest first.'
        snapped:
          type: array
          items:
            type: object
            properties:
              node:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
              distance: {type: number}
            additionalProperties: true
          description: For each place that was given by x and y, its node and how far that is.
      required: [outcome]
      additionalProperties: true
    GridResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        path:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 2
          description: The states from start to goal; null when none was found.
        cost:
          type: [number, 'null']
          description: The cost of the path.
        trace:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer, minimum: 0}
            minItems: 2
            maxItems: 2
          description: 'With `params.trace`: the first 10,000 states in the order expanded.'
        bound:
          type: [number, 'null']
          description: 'From `anytime_a_star` and `planner`: no path costs less.'
        competitive_ratio:
          type: [number, 'null']
          description: 'From an online search: the cost of its walk over that of the cheapest path.'
        trials:
          type: [array, 'null']
          items: {type: number}
          description: 'From `lrta_star`: the cost of each finished walk.'
      required: [outcome]
      additionalProperties: true
    SlidingPuzzleResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        path:
          type: [array, 'null']
          items:
            type: array
            items:
              type: array
              items: {type: integer, minimum: 0}
          description: The states from start to goal; null when none was found.
        cost:
          type: [number, 'null']
          description: The cost of the path.
        moves:
          type: [array, 'null']
          items: {type: string}
          description: The moves along the path.
        trace:
          type: [array, 'null']
          items:
            type: array
            items:
              type: array
              items: {type: integer, minimum: 0}
          description: 'With `params.trace`: the first 10,000 states in the order expanded.'
        bound:
          type: [number, 'null']
          description: 'From `anytime_a_star` and `planner`: no path costs less.'
        competitive_ratio:
          type: [number, 'null']
          description: 'From an online search: the cost of its walk over that of the cheapest path.'
        trials:
          type: [array, 'null']
          items: {type: number}
          description: 'From `lrta_star`: the cost of each finished walk.'
      required: [outcome]
      additionalProperties: true
    MotionResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        path:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: The states from start to goal; null when none was found.
        cost:
          type: [number, 'null']
          description: The cost of the path.
        trace:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: 'With `params.trace`: the first 10,000 states in the order expanded.'
        bound:
          type: [number, 'null']
          description: 'From `anytime_a_star` and `planner`: no path costs less.'
        competitive_ratio:
          type: [number, 'null']
          description: 'From an online search: the cost of its walk over that of the cheapest path.'
        trials:
          type: [array, 'null']
          items: {type: number}
          description: 'From `lrta_star`: the cost of each finished walk.'
      required: [outcome]
      additionalProperties: true
    PuzzleResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        path:
          type: [array, 'null']
          items: {type: object, additionalProperties: true}
          description: The states from start to goal; null when none was found.
        cost:
          type: [number, 'null']
          description: The cost of the path.
        moves:
          type: [array, 'null']
          items: {type: string}
          description: The moves along the path.
        trace:
          type: [array, 'null']
          items: {type: object, additionalProperties: true}
          description: 'With `params.trace`: the first 10,000 states in the order expanded.'
        bound:
          type: [number, 'null']
          description: 'From `anytime_a_star` and `planner`: no path costs less.'
        competitive_ratio:
          type: [number, 'null']
          description: 'From an online search: the cost of its walk over that of the cheapest path.'
        trials:
          type: [array, 'null']
          items: {type: number}
          description: 'From `lrta_star`: the cost of each finished walk.'
        model:
          type: [string, 'null']
          description: 'From `learn`: the id of the new model.'
      required: [outcome]
      additionalProperties: true
    GameResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        move:
          type: [string, 'null']
          description: The move to play; null if the game is over.
        player:
          type: [integer, 'null']
          description: Whose move it is.
        value:
          type: [number, 'null']
          description: 'The mover''s expected payoff. From `cfr`: player 0''s.'
        score:
          type: [number, 'null']
          description: 'The same in the game''s own unit: centipawns, discs.'
        proven:
          type: [object, 'null']
          properties:
            result:
              type: string
              enum: [win, loss, draw]
            plies:
              type: [integer, 'null']
          required: [result, plies]
          additionalProperties: true
          description: How the game is certain to end for the mover, and after how many moves.
        pv:
          type: array
          items: {type: string}
          description: The expected line, from `move` on. It can be sent as `moves`.
        moves:
          type: array
          items:
            type: object
            properties:
              move: {type: string}
              value: {type: number}
              visits:
                type: [integer, 'null']
              score:
                type: [number, 'null']
              proven:
                type: [object, 'null']
                properties:
                  result:
                    type: string
                    enum: [win, loss, draw]
                  plies:
                    type: [integer, 'null']
                required: [result, plies]
                additionalProperties: true
                description: How the game is certain to end for the mover, and after how many moves.
              pv:
                type: array
                items: {type: string}
              probability: {type: number, description: 'From `equilibrium`: how often the strategy makes the move.'}
            required: [move, value, visits]
            additionalProperties: true
          description: The best `params.top` moves, best first.
        turn:
          type: array
          items: {type: string}
          description: 'With `params.whole_turn`: the mover''s moves until another is to move.'
        review:
          type: array
          items:
            type: object
            properties:
              ply: {type: integer, description: The move's index in `moves`.}
              player: {type: integer}
              move: {type: string}
              value:
                type: [number, 'null']
              best:
                type: [string, 'null']
              best_value:
                type: [number, 'null']
              loss:
                type: [number, 'null']
              verdict:
                type: [string, 'null']
                enum: [forced, best, good, inaccuracy, mistake, blunder, null]
              pv:
                type: array
                items: {type: string}
                description: The line that answers the move played.
            required: [ply, player, move, value, best, best_value, loss, verdict, pv]
            additionalProperties: true
            description: Values are the mover's. They are null, and so is the verdict, if the budget ended first.
          description: 'From `review`: each move that a player made.'
        payoffs:
          type: array
          items: {type: number}
          description: Each player's payoff, if the game is over.
        count:
          type: [integer, 'null']
          description: 'From `perft`: move sequences `budget.depth` long.'
        model:
          type: [string, 'null']
          description: 'From learning: the id of the new model.'
        search: {type: string, description: 'From `learn`: the algorithm that `auto` uses with the model.'}
        exploitability:
          type: [number, 'null']
          description: 'From `cfr`: the mean gain of best responses.'
        iterations: {type: integer, description: 'From `cfr`: how many it ran.'}
        games: {type: integer, description: 'From learning: the games played.'}
        training:
          type: object
          properties:
            value_loss:
              type: [number, 'null']
            policy_loss:
              type: [number, 'null']
            score:
              type: [number, 'null']
          additionalProperties: true
          description: 'From learning: the latest losses, and the share of the points in the latest test.'
      required: [outcome]
      additionalProperties: true
    TspResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [array, 'null']
          items: {type: integer, minimum: 0}
          description: City indexes from 0, each once, beginning with `start`. Null if none was found.
        objective:
          type: [number, 'null']
          description: The objective, worked out from the solution.
        bound:
          type: [number, 'null']
          description: 'Where one is proven: no solution is better than this.'
        snapped:
          type: array
          items:
            type: object
            properties:
              node:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
              distance: {type: number}
            additionalProperties: true
          description: For each place that was given by x and y, its node and how far that is.
      required: [outcome]
      additionalProperties: true
    VehicleRoutingResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [object, 'null']
          properties:
            routes:
              type: array
              items:
                type: object
                properties:
                  vehicle:
                    anyOf:
                    - {type: string}
                    - {type: integer}
                  distance: {type: number}
                  load:
                    anyOf:
                    - {type: number, minimum: 0}
                    - type: array
                      items: {type: number, minimum: 0}
                  departure: {type: number}
                  finish: {type: number}
                  stops:
                    type: array
                    items:
                      type: object
                      properties:
                        id:
                          anyOf:
                          - {type: string}
                          - {type: integer}
                        arrival: {type: number}
                        start: {type: number}
                        load:
                          anyOf:
                          - {type: number, minimum: 0}
                          - type: array
                            items: {type: number, minimum: 0}
                      required: [id, arrival, start, load]
                      additionalProperties: true
                required: [vehicle, distance, load, departure, finish, stops]
                additionalProperties: true
            unserved:
              type: array
              items:
                type: object
                properties:
                  id:
                    anyOf:
                    - {type: string}
                    - {type: integer}
                  reason: {type: string}
                required: [id, reason]
                additionalProperties: true
          required: [routes, unserved]
          additionalProperties: true
          description: The routes, and the stops left out. Null if none was found.
        objective:
          type: [number, 'null']
          description: The objective, worked out from the solution.
        bound:
          type: [number, 'null']
          description: 'Where one is proven: no solution is better than this.'
        snapped:
          type: array
          items:
            type: object
            properties:
              node:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
              distance: {type: number}
            additionalProperties: true
          description: For each place that was given by x and y, its node and how far that is.
      required: [outcome]
      additionalProperties: true
    KnapsackResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [array, 'null']
          items: {type: integer, minimum: 0}
          description: The indexes of the items taken. Null if none was found.
        objective:
          type: [number, 'null']
          description: The objective, worked out from the solution.
        bound:
          type: [number, 'null']
          description: 'Where one is proven: no solution is better than this.'
      required: [outcome]
      additionalProperties: true
    AssignmentResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [array, 'null']
          items:
            type: [integer, 'null']
          description: Each row's column, or null for a row that is left over. Null if none was found.
        objective:
          type: [number, 'null']
          description: The objective, worked out from the solution.
        bound:
          type: [number, 'null']
          description: 'Where one is proven: no solution is better than this.'
      required: [outcome]
      additionalProperties: true
    QuadraticAssignmentResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [array, 'null']
          items: {type: integer, minimum: 0}
          description: The place of each facility. Null if none was found.
        objective:
          type: [number, 'null']
          description: The objective, worked out from the solution.
        bound:
          type: [number, 'null']
          description: 'Where one is proven: no solution is better than this.'
      required: [outcome]
      additionalProperties: true
    FacilityLocationResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [array, 'null']
          items:
            type: array
            items: {type: number}
            minItems: 2
            maxItems: 2
          description: The facilities' [x, y]. Null if none was found.
        objective:
          type: [number, 'null']
          description: The objective, worked out from the solution.
        bound:
          type: [number, 'null']
          description: 'Where one is proven: no solution is better than this.'
      required: [outcome]
      additionalProperties: true
    OptimizeResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [object, 'null']
          additionalProperties:
            anyOf:
            - {type: number}
            - {type: string}
            - type: array
              items: {}
          description: The value of each variable. Null if none was found.
        objective:
          type: [number, 'null']
          description: The objective, worked out from the solution.
        bound:
          type: [number, 'null']
          description: 'Where one is proven: no solution is better than this.'
      required: [outcome]
      additionalProperties: true
    SymbolicRegressionResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [string, 'null']
          description: An expression in the rules language.
        objective:
          type: [number, 'null']
          description: Its mean squared error.
        front:
          type: array
          items:
            type: object
            properties:
              solution:
                type: [string, 'null']
                description: An expression in the rules language.
              objective:
                type: [number, 'null']
                description: Its mean squared error.
              size: {type: integer}
            additionalProperties: true
          description: The best formula of each size that improves on the smaller ones. The last is `solution`.
      required: [outcome]
      additionalProperties: true
    CryptarithmResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [object, 'null']
          additionalProperties: {type: integer}
        solutions:
          type: array
          items:
            type: object
            additionalProperties: {type: integer}
          description: 'With `params.solutions`: distinct ones, the best first.'
        complete: {type: boolean, description: 'With `params.solutions`: there are no others.'}
      required: [outcome]
      additionalProperties: true
    SudokuResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [array, 'null']
          items:
            type: array
            items: {type: integer}
        solutions:
          type: array
          items:
            type: array
            items:
              type: array
              items: {type: integer}
          description: 'With `params.solutions`: distinct ones, the best first.'
        complete: {type: boolean, description: 'With `params.solutions`: there are no others.'}
      required: [outcome]
      additionalProperties: true
    ColoringResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [array, 'null']
          items:
            type: array
            items:
              anyOf:
              - {type: string}
              - {type: integer}
              - type: array
                items: {}
            minItems: 2
            maxItems: 2
        solutions:
          type: array
          items:
            type: array
            items:
              type: array
              items:
                anyOf:
                - {type: string}
                - {type: integer}
                - type: array
                  items: {}
              minItems: 2
              maxItems: 2
          description: 'With `params.solutions`: distinct ones, the best first.'
        complete: {type: boolean, description: 'With `params.solutions`: there are no others.'}
        objective:
          type: [number, 'null']
          description: Of `solution`, if the problem has an objective.
        bound: {type: number, description: No solution has a better objective than this.}
      required: [outcome]
      additionalProperties: true
    ConstraintsResult:
      type: object
      properties:
        outcome: {$ref: '#/components/schemas/Outcome'}
        solution:
          type: [object, 'null']
          additionalProperties:
            anyOf:
            - {type: integer}
            - {type: string}
            - type: array
              items: {}
        solutions:
          type: array
          items:
            type: object
            additionalProperties:
              anyOf:
              - {type: integer}
              - {type: string}
              - type: array
                items: {}
          description: 'With `params.solutions`: distinct ones, the best first.'
        complete: {type: boolean, description: 'With `params.solutions`: there are no others.'}
        objective:
          type: [number, 'null']
          description: Of `solution`, if the problem has an objective.
        bound: {type: number, description: No solution has a better objective than this.}
        objectives:
          type: array
          items: {type: number}
          description: Of each of the `solutions`.
        conflict:
          type: [array, 'null']
          items: {type: integer}
          description: 'When infeasible: indexes of constraints that cannot hold together, none to spare.'
        conflict_cases:
          type: [array, 'null']
          items:
            type: object
            properties:
              constraint: {type: integer}
              name: {type: string}
              where:
                type: object
                additionalProperties: {type: number}
            additionalProperties: true
          description: The cases of those constraints that take part, up to 1,000.
        broken:
          type: [array, 'null']
          items:
            type: object
            properties:
              name:
                anyOf:
                - {type: string}
                - {type: integer}
              count: {type: integer}
              cost: {type: number}
            additionalProperties: true
          description: The soft constraints that `solution` breaks. One without a name has its index.
        broken_cases:
          type: [array, 'null']
          items:
            type: object
            properties:
              constraint: {type: integer}
              name: {type: string}
              where:
                type: object
                additionalProperties: {type: number}
            additionalProperties: true
          description: The cases of those constraints that fail, up to 1,000.
      required: [outcome]
      additionalProperties: true
    Stats:
      type: object
      properties:
        stop_reason:
          type: [string, 'null']
          enum: [completed, time, nodes, depth, memory, target, stopped, deadline, null]
          description: Null while it runs. `deadline` if it was cancelled because it could not start in time.
        nodes: {type: integer, description: 'States expanded, positions visited, simulations, candidates or assignments.'}
        depth: {type: integer, description: The deepest that it went.}
        search_ms: {type: number, description: What the time budget covers.}
        load_ms: {type: number, description: Reading and preparing the problem.}
        queue_ms: {type: number, description: From acceptance to the start of the latest attempt.}
        paused_ms: {type: number, description: 'How long urgent jobs have paused it, if they have. No other time counts this.'}
      required: [stop_reason, nodes, depth, search_ms, load_ms, queue_ms]
      additionalProperties: true
      description: An algorithm adds what else it counts.
    Error:
      type: object
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        errors:
          type: array
          items:
            type: object
            properties:
              pointer: {type: string, description: A JSON pointer into the body as it was sent.}
              detail: {type: string, description: 'What is wrong there, and what would be right.'}
              parameter: {type: string, description: 'The query parameter or header at fault, if it is not the body.'}
            required: [pointer, detail]
            additionalProperties: true
          maxItems: 20
        moves:
          type: array
          items: {type: string}
          description: 'If your rules went wrong: the moves that show it.'
        solution: {description: 'If your objective or constraints went wrong: the values that show it.'}
      required: [type, title, status, detail]
      additionalProperties: true
      description: A problem document (RFC 9457).
    Position:
      type: object
      properties:
        player:
          anyOf:
          - {type: integer}
          - type: string
            enum: [chance]
          - {type: 'null'}
          description: Who is to move; null once the game is over.
        moves:
          type: array
          items: {type: string}
          description: The legal moves. With `viewer`, none unless that player is to move.
        probabilities:
          type: [array, 'null']
          items: {type: number}
          description: Of each move, when chance is to move.
        payoffs:
          type: [array, 'null']
          items: {type: number}
          description: Of each player, once the game is over.
        position: {description: 'The position, as a problem''s `position` takes it. Cells that `viewer` cannot see are null.'}
        history:
          type: array
          items: {type: string}
          description: 'With `viewer`: the moves as seen, such as deal(?).'
        remark: {type: string, description: 'A sentence for the players, if there is a check or the game is over.'}
        warnings:
          type: array
          items: {type: string}
          description: About the problem as it was sent, if any.
        problem: {type: object, additionalProperties: true, description: 'With `expand_record`: the same problem with `position`
            and `moves` in place of its `record`.'}
        view: {type: object, additionalProperties: true, description: 'The rules'' `view`, `description` and `player_names`,
            if they have any.'}
        clicks:
          type: array
          items:
            type: array
            items:
              type: array
              items: {type: integer}
              minItems: 2
              maxItems: 2
          description: 'With a `view`: for each move, the squares to click, as [row, column].'
      required: [player, moves, probabilities, payoffs, position]
      additionalProperties: true
    StoredProblem:
      type: object
      properties:
        id: {type: string}
        type:
          type: string
          enum: [graph, grid, sliding_puzzle, motion, puzzle, game, tsp, vehicle_routing, knapsack, assignment, quadratic_assignment,
            facility_location, optimize, symbolic_regression, cryptarithm, sudoku, coloring, constraints]
        bytes: {type: integer, description: Its size.}
        created_at: {type: string, format: date-time, description: When it was first stored.}
      required: [id, type, bytes, created_at]
      additionalProperties: true
    StoredProblems:
      type: object
      properties:
        problems:
          type: array
          items: {$ref: '#/components/schemas/StoredProblem'}
      required: [problems]
      additionalProperties: true
    Agent:
      type: object
      properties:
        id: {type: string}
        algorithm: {type: string}
        action:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
          description: One of those offered; null unless `exploring`.
        status:
          type: string
          enum: [exploring, arrived, exhausted]
        next_step: {type: integer, description: The `step` that it waits for.}
        states: {type: integer, description: How many it has been in.}
        untried: {type: integer, description: Their actions whose results it has not seen.}
        created_at: {type: string, format: date-time, description: When it was made.}
        expires_at: {type: string, format: date-time, description: 'When it will be forgotten, unless it takes a step.'}
      required: [id, algorithm, action, status, next_step, states, untried, created_at, expires_at]
      additionalProperties: true
    AgentAnswer:
      type: object
      properties:
        action:
          anyOf:
          - {type: string}
          - {type: integer}
          - {type: 'null'}
          description: One of those offered; null unless `exploring`.
        status:
          type: string
          enum: [exploring, arrived, exhausted]
      required: [action, status]
      additionalProperties: true
    Model:
      type: object
      properties:
        id: {type: string}
        kind: {type: string, description: Which kind of network it is.}
        game: {type: string, description: The game that it belongs to.}
        games: {type: integer, description: How many it has learnt from.}
        parameters: {type: integer, description: How many weights it has.}
        format: {type: integer, description: The version of its file's format.}
        bytes: {type: integer, description: Its size.}
        created_at: {type: string, format: date-time, description: When it was first stored.}
      required: [id, kind, game, games, parameters, format, bytes, created_at]
      additionalProperties: true
    Models:
      type: object
      properties:
        models:
          type: array
          items: {$ref: '#/components/schemas/Model'}
      required: [models]
      additionalProperties: true
    Algorithms:
      type: object
      properties:
        algorithms:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              family:
                type: string
                enum: [paths, games, optimisation, constraints]
              problems:
                type: array
                items: {type: string}
                description: The types of problem that it searches.
              summary: {type: string}
              guarantee: {type: string}
              needs:
                type: array
                items: {type: string}
                description: What else it asks of a problem.
              citation: {type: string}
              params: {type: object, additionalProperties: true, description: The JSON Schema of its `params`.}
            required: [name, family, problems, summary, guarantee, needs, citation, params]
            additionalProperties: true
      required: [algorithms]
      additionalProperties: true
    Games:
      type: object
      properties:
        games:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              summary: {type: string}
              options: {type: object, additionalProperties: true, description: The JSON Schema of the game's `options`.}
              move_notation: {type: string}
              position_notation: {type: string}
              features:
                type: object
                additionalProperties: {type: number}
                description: The weights of its linear evaluation, which `params.weights` overrides.
              algorithm: {type: string, description: What `auto` stands for.}
            required: [name, summary, options, move_notation, position_notation, features, algorithm]
            additionalProperties: true
      required: [games]
      additionalProperties: true
    Examples:
      type: object
      properties:
        examples:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              summary: {type: string}
              request: {$ref: '#/components/schemas/JobRequest'}
            required: [name, summary, request]
            additionalProperties: true
      required: [examples]
      additionalProperties: true
    Health:
      type: object
      properties:
        status: {type: string, const: ok}
      required: [status]
      additionalProperties: true
    PaginationMetadata:
      type: object
      properties:
        total: {type: integer, description: Total number of items.}
        total_pages: {type: integer, description: Total number of pages.}
        first_page: {type: integer, description: First available page number.}
        last_page: {type: integer, description: Last available page number.}
        page: {type: integer, description: Current page number.}
        previous_page: {type: integer, description: Previous page number.}
        next_page: {type: integer, description: Next page number.}
      additionalProperties: false
  responses:
    NotJson:
      description: The body is not JSON, or is nested more than 256 deep.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Bad Request, status: 400, detail: 'The body is not JSON, or is nested more
              than 256 deep.'}
    NoKey:
      description: There is no valid key.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Unauthorized, status: 401, detail: There is no valid key.}
    Foreign:
      description: The service has no keys, and the `Origin` or the `Host` is not its own.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Forbidden, status: 403, detail: 'The service has no keys, and the `Origin`
              or the `Host` is not its own.'}
    NotFound:
      description: There is no such thing, or it is another key's.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Not Found, status: 404, detail: 'There is no such thing, or it is another
              key''s.'}
    Conflict:
      description: The request does not follow from the one before.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Conflict, status: 409, detail: The request does not follow from the one before.}
    TooLarge:
      description: The body is too large, or your storage quota is used up.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Content Too Large, status: 413, detail: 'The body is too large, or your storage
              quota is used up.'}
    UnknownEncoding:
      description: The `Content-Encoding` is not gzip.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Unsupported Media Type, status: 415, detail: The `Content-Encoding` is not
              gzip.}
    Refused:
      description: Something is wrong with the content. `errors` says where and why.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example:
            type: about:blank
            title: Unprocessable Content
            status: 422
            detail: Must be at least 1, not 0.
            errors:
            - {pointer: /budget/time_ms, detail: 'Must be at least 1, not 0.'}
    QueueFull:
      description: Too many of your jobs are waiting.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Too Many Requests, status: 429, detail: Too many of your jobs are waiting.}
      headers:
        Retry-After:
          description: Seconds to wait before trying again.
          schema: {type: integer}
    Unavailable:
      description: Redis is unreachable or full, or the service is not ready.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Error'}
          example: {type: 'about:blank', title: Service Unavailable, status: 503, detail: 'Redis is unreachable or full, or
              the service is not ready.'}
      headers:
        Retry-After:
          description: Seconds to wait before trying again.
          schema: {type: integer}
  securitySchemes:
    key: {type: http, scheme: bearer, description: Needed if the service has `DEEPEN_API_KEYS`.}

-- The steps of TestNeovim. Each acts as a user does, and waits for what the editor then shows.
-- Neovim counts bytes and the protocol UTF-16 units, so 𝔸 and 😀 stand before the places that matter.

local function expect(what, wanted, look)
  local got
  local function matches()
    got = look()
    return vim.deep_equal(got, wanted)
  end
  if not vim.wait(30000, matches, 5) then
    error(("%s: got %s, want %s"):format(what, vim.inspect(got), vim.inspect(wanted)), 2)
  end
end

local function lines(buffer) return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true) end
local function line(n) return function() return lines()[n] end end

local function press(keys, flags)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "tx" .. (flags or ""), false)
end

local function place(row, text) return { row, lines()[row]:find(text, 1, true) - 1 } end
local function go(row, text) vim.api.nvim_win_set_cursor(0, place(row, text)) end

local function open(name, text, flags)
  vim.fn.writefile(text, name, flags or "")
  vim.cmd("edit! " .. vim.fn.fnameescape(name))
  expect("a server for " .. name, true, function()
    local client = select(2, next((vim.lsp.get_clients or vim.lsp.get_active_clients)()))
    return client ~= nil and client.initialized and vim.lsp.buf_is_attached(0, client.id)
  end)
end

-- underlined gives the line and the text of each error.
local function underlined()
  return vim.tbl_map(function(d)
    return { d.lnum + 1, (lines()[d.lnum + 1] or ""):sub(d.col + 1, d.end_col) }
  end, vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }))
end

-- listed gives a field of each entry of the quickfix or location list.
local function listed(field)
  return function()
    local entries = #vim.fn.getloclist(0) > 0 and vim.fn.getloclist(0) or vim.fn.getqflist()
    return vim.tbl_map(field, entries)
  end
end

local function closeLists()
  vim.cmd("cclose | lclose")
  vim.fn.setqflist({})
  vim.fn.setloclist(0, {})
end

-- shows gives the wanted part if it is in the text, and otherwise the text.
local function shows(what, part, text)
  expect(what, part, function() return text():find(part, 1, true) and part or text() end)
end

local function floating()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      return table.concat(lines(vim.api.nvim_win_get_buf(window)), "\n")
    end
  end
  return ""
end

local function rowOf(property) return vim.fn.search("^property " .. property, "nw") end

local function lens(property)
  return function()
    for _, entry in ipairs(vim.lsp.codelens.get(vim.lsp.codelens.enable and { bufnr = 0 } or 0)) do
      local found = entry.lens or entry
      if found.range.start.line == rowOf(property) - 1 and found.command.arguments[2] == property then
        return found.command.title
      end
    end
    return ""
  end
end

-- unchecked stands in for the editor's main loop, which announces a change only between a user's commands.
local function unchecked(property)
  shows("a lens", "Check", function()
    vim.cmd("doautocmd <nomodeline> TextChanged")
    return lens(property)()
  end)
end

local function check(property, verdict)
  unchecked(property)
  go(rowOf(property), property)
  vim.lsp.codelens.run()
  shows("a verdict", verdict, lens(property))
end

open("a lamp é.ken", {
  "sort Room = {Hall, Attic}",
  "/* 𝔸 */ fluent Lit(r: Room)",
  "action light(r) { /* 😀 */ add Lit(r) }",
  "init   Lit={}",
  "property can_light: EF holds(Lit(Attic))",
  "property stays_dark: AG holds(!Lit(Hall))",
})
expect("file type and comments", { "ken", "// %s" }, function() return { vim.bo.filetype, vim.bo.commentstring } end)

press("Gogoal /* é😀 */ Lit(Cellar)<Esc>")
expect("an error after typing", { { 7, "Cellar" } }, underlined)
go(7, "Cellar")
press("cwHall<Esc>")
expect("no error after mending", {}, underlined)

go(3, "Lit")
vim.lsp.buf.hover()
shows("hover", "Lit(r: Room)", floating)
vim.cmd("only")

vim.lsp.buf.definition()
expect("definition", place(2, "Lit"), function() return vim.api.nvim_win_get_cursor(0) end)

local uses = vim.tbl_map(function(row) return place(row, "Lit") end, { 2, 3, 4, 5, 6, 7 })
vim.lsp.buf.references()
expect("references", uses, listed(function(entry) return { entry.lnum, entry.col - 1 } end))
closeLists()

vim.lsp.buf.document_symbol()
local outlined = listed(function(entry) return entry.lnum .. " " .. entry.text:match("%] (%S+)") end)
for _, entry in ipairs({ "1 Room", "2 Lit", "3 light", "6 stays_dark" }) do
  shows("outline", entry, function() return table.concat(outlined(), ", ") end)
end
closeLists()

go(7, "Lit")
vim.lsp.buf.rename("Glühend")
expect("rename", "action light(r) { /* 😀 */ add Glühend(r) }", line(3))
expect("rename", "goal /* é😀 */ Glühend(Hall)", line(7))

-- The answer must find the editor in Insert mode, so this stays there until a word has gone in.
local deadline = os.time() + 30
local leave = vim.fn.timer_start(5, function()
  if lines()[7]:find("Att.") or os.time() > deadline then vim.api.nvim_input("<Esc>") end
end, { ["repeat"] = -1 })
press("A & Glühend(Att<C-x><C-o>", "!")
vim.fn.timer_stop(leave)
press("A)<Esc>")
expect("completion", "goal /* é😀 */ Glühend(Hall) & Glühend(Attic)", line(7))

vim.cmd("write")
local format = vim.lsp.buf.format or vim.lsp.buf.formatting
format()
expect("formatting", vim.fn.systemlist({ "ken", "fmt", vim.fn.expand("%") }), lines)
shows("formatting", "init Glühend = {}", function() return table.concat(lines(), "\n") end)

check("can_light", "true")
check("stays_dark", "false")
press("ggO<Esc>")
unchecked("stays_dark")

open("unended.kb", { "goal   Wet" }, "b") -- which leaves the line without its end
format()
expect("formatting a last line", { "goal Wet" }, lines)

open("rain.kb", { "Rain", "Rain -> Wet", "goal Wet", "property follows: EF believes(Wet)" })
check("follows", "true")
press("ggA /* 😀 */ Snow<Esc>")
expect("an error in a knowledge base", { { 1, "Snow" } }, underlined)

open("domain.pddl", { "(define (domain d) (:predicates (on))", "  (:action a :parameters () :effect (off)))" })
expect("an error in PDDL", { { 2, "off" } }, underlined)

open("paths.dl", { ".decl edge(a: symbol, b: symbol)", 'edge("😀", "b"). egde("b", "c").' })
expect("an error in Datalog", { { 2, "egde" } }, underlined)

expect("one server for all files", 1, function() return #(vim.lsp.get_clients or vim.lsp.get_active_clients)() end)
expect("no error in the editor", "", function() return vim.v.errmsg end)
vim.cmd("qall!")

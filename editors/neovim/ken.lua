-- Ken for Neovim 0.7 and later. Copy this file into ~/.config/nvim/plugin/.
local config = {
  name = "ken",
  cmd = { "ken", "lsp" },
  init_options = vim.g.ken, -- the limits of a lens, as in { timeout = "30s", memory = "2GiB" }
}

function config.on_attach(client, buffer)
  if vim.lsp.codelens.enable then
    vim.lsp.codelens.enable(true, { bufnr = buffer })
  elseif client.server_capabilities.codeLensProvider then -- before 0.12, lenses must be asked for
    local function refresh() vim.lsp.codelens.refresh({ bufnr = buffer }) end
    vim.api.nvim_create_autocmd({ "BufEnter", "TextChanged", "InsertLeave", "CursorHold" }, {
      group = vim.api.nvim_create_augroup("ken.lenses." .. buffer, {}),
      buffer = buffer,
      callback = refresh,
    })
    vim.api.nvim_buf_call(buffer, refresh)
  end
end

-- Neovim 0.12.2 ignores this request in a buffer that has been edited, so no verdict would reach its lens.
config.handlers = vim.lsp.codelens.enable and {
  ["workspace/codeLens/refresh"] = function(_, _, context)
    for buffer in pairs(vim.lsp.get_client_by_id(context.client_id).attached_buffers) do
      vim.lsp.codelens.enable(false, { bufnr = buffer })
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
    return vim.NIL
  end,
}

local started -- the one client, for 0.7, which has no vim.lsp.start
local function attach(buffer)
  if vim.lsp.start then
    vim.lsp.start(config, { reuse_client = function(client) return client.name == config.name end })
    return
  end
  if not (started and vim.lsp.get_client_by_id(started)) then
    started = vim.lsp.start_client(config)
  end
  vim.lsp.buf_attach_client(buffer, started)
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  group = vim.api.nvim_create_augroup("ken", {}),
  pattern = { "*.ken", "*.kb", "*.pddl", "*.dl" },
  callback = function(event)
    local extension = event.file:match("%w+$")
    if extension == "ken" or extension == "kb" then -- the others are left to their own plugins
      vim.bo.commentstring = "// %s"
      vim.bo.comments = "s1:/*,mb:*,ex:*/,://"
      vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
      vim.bo.tagfunc = "v:lua.vim.lsp.tagfunc"
      vim.bo.endofline = vim.bo.endofline or vim.bo.fixendofline -- as it will be saved, or 0.7 formats in a blank line
      vim.bo.filetype = extension
    end
    if vim.fn.executable(config.cmd[1]) == 1 then
      attach(event.buf)
    else
      vim.notify("Ken was not found: put `ken` on the PATH", vim.log.levels.WARN)
    end
  end,
})

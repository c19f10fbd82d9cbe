benchaudit_stage(packs)

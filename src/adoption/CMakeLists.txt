benchaudit_stage(adoption)
